/** Brings a result of any size to the client, through a table on the cluster's storage. */
@NullMarked
package dev.kindling.internal.export;

import org.jspecify.annotations.NullMarked;
