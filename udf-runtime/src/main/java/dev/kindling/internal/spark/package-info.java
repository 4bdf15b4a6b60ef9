/**
 * The adapter that Spark calls. Only this package touches Spark or Scala, and only what 3.5 to 4.2
 * share.
 */
@NullMarked
package dev.kindling.internal.spark;

import org.jspecify.annotations.NullMarked;
