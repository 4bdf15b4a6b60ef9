/** Lets {@code Spark.connect()} reach Databricks. Being on the class path is all that it takes. */
@NullMarked
package dev.kindling.databricks;

import org.jspecify.annotations.NullMarked;
