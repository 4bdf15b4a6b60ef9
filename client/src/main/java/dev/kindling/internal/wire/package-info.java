/** Translates plan trees into Spark Connect's protobuf, and its types back. */
@NullMarked
package dev.kindling.internal.wire;

import org.jspecify.annotations.NullMarked;
