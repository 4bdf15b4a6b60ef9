package dev.kindling;

/**
 * How far a query has come. Spark reports this every two seconds, from version 4.0 on.
 *
 * @param operationId the {@link Query#id} of the query, since several may run at once
 * @param tasksDone tasks that have finished
 * @param tasks tasks in the stages that have begun
 * @param finished whether this is the query's last report, however it ended
 */
public record Progress(String operationId, long tasksDone, long tasks, boolean finished) {}
