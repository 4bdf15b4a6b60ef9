/** The JDBC driver. Programs reach it through {@code java.sql}, by a {@code jdbc:kindling:} URL. */
@NullMarked
package dev.kindling.jdbc;

import org.jspecify.annotations.NullMarked;
