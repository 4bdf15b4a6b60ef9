/**
 * Calls to a Spark Connect server, with retries, reattachment, cancellation and errors. Knows no
 * verbs.
 */
@NullMarked
package dev.kindling.internal.transport;

import org.jspecify.annotations.NullMarked;
