/** The primitive arrays behind frames, laid out as Arrow lays them out, and their builders. */
@NullMarked
package dev.kindling.internal.vector;

import org.jspecify.annotations.NullMarked;
