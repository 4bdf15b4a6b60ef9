/**
 * The immutable trees that verbs build: plans of tables, and nodes of expressions. Knows no
 * protobuf.
 */
@NullMarked
package dev.kindling.internal.plan;

import org.jspecify.annotations.NullMarked;
