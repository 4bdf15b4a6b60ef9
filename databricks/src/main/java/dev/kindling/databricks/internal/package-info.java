/** Reads Databricks' settings, signs in with its SDK, and waits for a cluster. */
@NullMarked
package dev.kindling.databricks.internal;

import org.jspecify.annotations.NullMarked;
