/**
 * What one task does: cuts its input into partitions or groups, calls the function and shapes the
 * results. Knows nothing of Spark.
 */
@NullMarked
package dev.kindling.internal.task;

import org.jspecify.annotations.NullMarked;
