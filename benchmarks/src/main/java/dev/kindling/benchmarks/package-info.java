/** Measures Kindling beside its peers, and its codec and builders alone. */
@NullMarked
package dev.kindling.benchmarks;

import org.jspecify.annotations.NullMarked;
