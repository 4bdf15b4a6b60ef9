/** Reads and writes data files on this machine. Start with {@link dev.kindling.files.DataFiles}. */
@NullMarked
package dev.kindling.files;

import org.jspecify.annotations.NullMarked;
