/**
 * The verbs. Each takes a table's state, checks its arguments against it, and gives a new state
 * with one more step. None knows hidden columns, protobuf or the network.
 */
@NullMarked
package dev.kindling.internal.verbs;

import org.jspecify.annotations.NullMarked;
