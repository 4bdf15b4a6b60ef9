/**
 * What a function says besides its rows: its output, warnings and counters. A task gathers them in
 * a {@link dev.kindling.internal.report.TaskLog}, and its one {@link
 * dev.kindling.internal.report.Report} waits on the driver until the client fetches it.
 */
@NullMarked
package dev.kindling.internal.report;

import org.jspecify.annotations.NullMarked;
