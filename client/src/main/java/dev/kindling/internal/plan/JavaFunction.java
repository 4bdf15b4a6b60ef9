package dev.kindling.internal.plan;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import java.io.Serializable;

/** A user's function of values, with the types that were declared for it. */
public record JavaFunction(Schema arguments, DataType result, Serializable function) {}
