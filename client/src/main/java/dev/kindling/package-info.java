/**
 * Connects to Spark, shapes tables with dplyr's verbs and runs Java functions on them. Start at
 * {@link dev.kindling.Spark}.
 */
@NullMarked
package dev.kindling;

import org.jspecify.annotations.NullMarked;
