/** Runs plans on one connection and turns the answers into frames and errors. */
@NullMarked
package dev.kindling.internal.session;

import org.jspecify.annotations.NullMarked;
