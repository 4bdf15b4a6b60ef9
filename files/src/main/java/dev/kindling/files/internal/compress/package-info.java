/** Unpacks compressed files and buffers. */
@NullMarked
package dev.kindling.files.internal.compress;

import org.jspecify.annotations.NullMarked;
