/** Takes a function's captured values and static fields as one graph of objects, and encodes it. */
@NullMarked
package dev.kindling.internal.ship.state;

import org.jspecify.annotations.NullMarked;
