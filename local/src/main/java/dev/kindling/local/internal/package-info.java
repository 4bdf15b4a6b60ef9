/** Fetches Spark's jars, and starts and ends its process. */
@NullMarked
package dev.kindling.local.internal;

import org.jspecify.annotations.NullMarked;
