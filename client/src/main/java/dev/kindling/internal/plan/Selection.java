package dev.kindling.internal.plan;

import dev.kindling.frame.Schema;
import java.util.List;
import java.util.function.Supplier;

/** Chooses columns of a table. */
public interface Selection {
  /** The chosen names, in order. The schema costs a call to the server, so it is lazy. */
  List<String> choose(List<String> names, Supplier<Schema> schema);
}
