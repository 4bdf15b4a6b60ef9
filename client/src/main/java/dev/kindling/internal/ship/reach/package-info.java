/** Finds the code that a function can run, and the fields that it can read. */
@NullMarked
package dev.kindling.internal.ship.reach;

import org.jspecify.annotations.NullMarked;
