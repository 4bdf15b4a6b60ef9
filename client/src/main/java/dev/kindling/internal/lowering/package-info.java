/**
 * Turns what verbs mean into what Spark is asked to do. This is the only package that knows hidden
 * columns: it owns order, windows, random values and the fusing of projections.
 */
@NullMarked
package dev.kindling.internal.lowering;

import org.jspecify.annotations.NullMarked;
