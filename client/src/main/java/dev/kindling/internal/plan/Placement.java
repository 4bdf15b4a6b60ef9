package dev.kindling.internal.plan;

/**
 * What the server says about how it would produce a source's rows.
 *
 * @param sparse whether a filter may leave the first rows far apart
 */
public record Placement(Layout layout, boolean sparse) {}
