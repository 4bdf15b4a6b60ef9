/**
 * Makes a write store exactly the values given, or fail and leave what was there. {@link
 * dev.kindling.internal.write.Writes} finds the target and picks one of three ways to it: staged
 * files, a format's own transaction, or a copy that exists while the target is replaced.
 */
@NullMarked
package dev.kindling.internal.write;

import org.jspecify.annotations.NullMarked;
