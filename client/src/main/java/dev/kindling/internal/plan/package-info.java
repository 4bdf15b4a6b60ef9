/**
 * The immutable trees of a query. A {@link dev.kindling.internal.plan.Relation} says what verbs
 * mean, and a {@link dev.kindling.internal.plan.Plan} what Spark is asked to do. Knows no protobuf.
 */
@NullMarked
package dev.kindling.internal.plan;

import org.jspecify.annotations.NullMarked;
