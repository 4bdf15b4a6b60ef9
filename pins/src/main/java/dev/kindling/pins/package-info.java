/** Boards of pins, in a folder, at a URL or on Posit Connect, and scoring with vetiver models. */
@NullMarked
package dev.kindling.pins;

import org.jspecify.annotations.NullMarked;
