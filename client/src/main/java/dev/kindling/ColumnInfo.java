package dev.kindling;

import dev.kindling.frame.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What the server knows of one column of a table.
 *
 * @param declaredType the type as DDL, with any limit on its length, such as {@code varchar(20)}
 * @param nullable false if the server knows that no value is null
 * @param comment its comment, or null
 * @param defaultValue the SQL of the value that an INSERT gives it by default, or null
 */
public record ColumnInfo(
    String name,
    DataType type,
    String declaredType,
    boolean nullable,
    @Nullable String comment,
    @Nullable String defaultValue) {}
