/**
 * Arrow's IPC format, copied in bulk to and from the arrays of frames, with no off-heap memory and
 * no JVM flag.
 */
@NullMarked
package dev.kindling.internal.arrow;

import org.jspecify.annotations.NullMarked;
