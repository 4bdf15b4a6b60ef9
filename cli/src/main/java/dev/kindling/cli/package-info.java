/** The {@code kindling} command: a class for each subcommand, and the options that they share. */
@NullMarked
package dev.kindling.cli;

import org.jspecify.annotations.NullMarked;
