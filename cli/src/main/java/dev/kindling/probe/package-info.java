/**
 * The functions that {@code kindling doctor} ships. They lie outside the client's packages, which
 * never travel.
 */
@NullMarked
package dev.kindling.probe;

import org.jspecify.annotations.NullMarked;
