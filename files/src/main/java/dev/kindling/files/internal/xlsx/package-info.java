/** Reads and writes the sheets of Excel workbooks. */
@NullMarked
package dev.kindling.files.internal.xlsx;

import org.jspecify.annotations.NullMarked;
