/** Reads files on the cluster so that they give back what was written, or an error. */
@NullMarked
package dev.kindling.internal.read;

import org.jspecify.annotations.NullMarked;
