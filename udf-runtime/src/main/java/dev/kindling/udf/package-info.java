/** The shapes of functions that run on the cluster. They see only frames and plain Java values. */
@NullMarked
package dev.kindling.udf;

import org.jspecify.annotations.NullMarked;
