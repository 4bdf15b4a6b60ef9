/**
 * R's serialization format, which {@code .rds} files and R workers use, and the mapping between R's
 * values and frames. It needs only the JDK, and runs no code.
 */
@NullMarked
package dev.kindling.internal.rds;

import org.jspecify.annotations.NullMarked;
