/** Sets the options under which Spark's own text formats lose nothing. */
@NullMarked
package dev.kindling.internal.io;

import org.jspecify.annotations.NullMarked;
