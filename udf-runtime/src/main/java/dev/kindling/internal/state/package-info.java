/** Rebuilds a function's objects on the cluster, field by field, with no constructor run again. */
@NullMarked
package dev.kindling.internal.state;

import org.jspecify.annotations.NullMarked;
