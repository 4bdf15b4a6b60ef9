/**
 * Runs on Spark's driver, and moves a finished write into place. Spark Connect has no call that
 * renames a file, so these classes are uploaded and reached through SQL's {@code reflect}. They use
 * only the JDK, and find Spark and Hadoop by name.
 */
@NullMarked
package dev.kindling.internal.driver;

import org.jspecify.annotations.NullMarked;
