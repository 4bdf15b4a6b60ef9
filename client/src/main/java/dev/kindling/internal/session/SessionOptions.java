package dev.kindling.internal.session;

import dev.kindling.FunctionLog;
import dev.kindling.Progress;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a session's queries are run and shown.
 *
 * @param timeout how long a query may take unless it is given its own limit; null for any time
 * @param previewsTables whether a table's text has its first rows
 */
public record SessionOptions(
    @Nullable Duration timeout,
    Consumer<Progress> progress,
    Consumer<FunctionLog> log,
    boolean previewsTables) {}
