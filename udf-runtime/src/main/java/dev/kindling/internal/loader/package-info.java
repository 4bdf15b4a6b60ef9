/** Rebuilds a shipped function on the cluster, in a class loader of its own. */
@NullMarked
package dev.kindling.internal.loader;

import org.jspecify.annotations.NullMarked;
