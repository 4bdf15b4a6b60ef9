/** Functions that are written in R or Python, and run in child processes. */
@NullMarked
package dev.kindling.polyglot;

import org.jspecify.annotations.NullMarked;
