/** Lets another module say where Spark is and how to sign in, as the Databricks module does. */
@NullMarked
package dev.kindling.spi;

import org.jspecify.annotations.NullMarked;
