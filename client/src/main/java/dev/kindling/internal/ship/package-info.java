/**
 * Finds the classes, libraries, resources and values that a function reaches, and packs them for
 * the cluster.
 */
@NullMarked
package dev.kindling.internal.ship;

import org.jspecify.annotations.NullMarked;
