/**
 * Works out where to connect, and how, from code, the environment and providers such as Databricks.
 */
@NullMarked
package dev.kindling.internal.connect;

import org.jspecify.annotations.NullMarked;
