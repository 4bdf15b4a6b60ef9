/** The part of scoring that runs on executors: prototypes, runners and API replies. */
@NullMarked
package dev.kindling.internal.scoring;

import org.jspecify.annotations.NullMarked;
