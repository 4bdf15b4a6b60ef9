package dev.kindling.internal.polyglot;

import java.util.Set;

/**
 * What source text names. It is found without an interpreter, which the client may lack.
 *
 * @param needed the packages or modules that it cannot do without
 * @param optional those that it uses only if they are there
 * @param texts its string literals, some of which name files
 */
record SourceFacts(Set<String> needed, Set<String> optional, Set<String> texts) {}
