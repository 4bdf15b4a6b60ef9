/**
 * The driver's parts. Those that implement {@code java.sql} are public only because tools call them
 * by reflection.
 */
@NullMarked
package dev.kindling.jdbc.internal;

import org.jspecify.annotations.NullMarked;
