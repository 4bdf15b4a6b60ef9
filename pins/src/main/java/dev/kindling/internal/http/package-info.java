/** Requests to boards and model APIs, and the rule for where an API key may go. */
@NullMarked
package dev.kindling.internal.http;

import org.jspecify.annotations.NullMarked;
