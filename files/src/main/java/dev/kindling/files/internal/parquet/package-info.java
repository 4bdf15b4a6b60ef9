/** Reads and writes Parquet files a page at a time, with the encodings of parquet-java. */
@NullMarked
package dev.kindling.files.internal.parquet;

import org.jspecify.annotations.NullMarked;
