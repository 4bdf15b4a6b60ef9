/**
 * Runs R and Python functions: their scripts and packages, their workers, and the messages to them.
 */
@NullMarked
package dev.kindling.internal.polyglot;

import org.jspecify.annotations.NullMarked;
