/** Reads CSV text into frames, and changes no value on the way. */
@NullMarked
package dev.kindling.internal.csv;

import org.jspecify.annotations.NullMarked;
