package dev.kindling.internal.loader;

/** A function with all its values, alive on an executor. */
record FunctionCopy(ShippedLoader loader, Object function, ThreadLocals threadLocals) {}
