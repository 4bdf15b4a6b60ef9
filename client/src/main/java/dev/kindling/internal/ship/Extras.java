package dev.kindling.internal.ship;

import java.nio.file.Path;
import java.util.List;

/** What the user asked to ship with every function, because only reflection finds it. */
public record Extras(List<Class<?>> classes, List<Path> jars, List<String> resources) {}
