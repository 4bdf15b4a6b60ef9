/**
 * Local, immutable, columnar data: what a function receives and returns, and what a query gives
 * back.
 */
@NullMarked
package dev.kindling.frame;

import org.jspecify.annotations.NullMarked;
