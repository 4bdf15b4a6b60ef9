/** Reads tables from JSON and JSON Lines, and writes them. */
@NullMarked
package dev.kindling.files.internal.json;

import org.jspecify.annotations.NullMarked;
