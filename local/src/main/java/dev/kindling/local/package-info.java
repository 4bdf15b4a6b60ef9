/** A real Spark Connect server on this machine, for scripts and tests. */
@NullMarked
package dev.kindling.local;

import org.jspecify.annotations.NullMarked;
