package dev.kindling.pins;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One version of a pin.
 *
 * @param version what a board takes to read this version
 * @param current whether this is the one that is read when no version is given
 */
public record PinVersion(String version, @Nullable Instant created, boolean current) {}
