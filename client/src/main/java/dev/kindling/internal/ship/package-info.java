/**
 * Makes a function ready to travel, in three stages: {@link dev.kindling.internal.ship.Surveyor}
 * finds the code that it reaches and a snapshot of its state, {@link
 * dev.kindling.internal.ship.ClassShrinker} writes that code, and {@link
 * dev.kindling.internal.ship.Bundler} packs both into blobs.
 */
@NullMarked
package dev.kindling.internal.ship;

import org.jspecify.annotations.NullMarked;
