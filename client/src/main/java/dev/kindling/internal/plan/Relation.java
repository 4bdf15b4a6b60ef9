package dev.kindling.internal.plan;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One set of rows in one order: a step, and what is known about its result. Immutable and
 * thread-safe, but for remembering the server's answers. Compared by identity.
 */
public final class Relation {
  private final Step step;
  private final RowOrder order;
  private final long verbs;
  private final int forks;
  private final int generation;
  private volatile @Nullable ColumnNames names;
  private volatile @Nullable Description description;
  private volatile @Nullable Placement placement;

  /**
   * @param names the columns, or null for a source that has not been described
   * @param description their types, if they are known
   * @param layoutOf how the rows of an input lie; only a step with random values asks
   */
  public Relation(
      Step step,
      @Nullable ColumnNames names,
      @Nullable Description description,
      Function<Relation, Layout> layoutOf) {
    this.step = step;
    this.names = names;
    this.description = description;
    this.order = step.accept(new OrderRules(layoutOf));
    List<Relation> inputs = step.inputs();
    this.verbs = 1 + inputs.stream().mapToLong(input -> input.verbs).sum();
    this.forks = inputs.stream().mapToInt(this::forksThrough).max().orElse(0);
    this.generation = generationAfter(step);
    if (verbs > Limits.VERBS) {
      throw Limits.tooManyVerbs();
    }
    if (forks > Limits.OPERATORS) {
      throw Limits.tooDeep();
    }
  }

  private int forksThrough(Relation input) {
    boolean absorbed =
        step instanceof Step.Combine outer
            && input.step instanceof Step.Combine inner
            && outer.kind().absorbs(inner.kind());
    return input.forks + (step.inputs().size() > 1 && !absorbed ? 1 : 0);
  }

  private static int generationAfter(Step step) {
    if (step instanceof Step.Cached cached) {
      return cached.entry().original().generation;
    }
    int before = step.inputs().stream().mapToInt(input -> input.generation).max().orElse(-1);
    boolean sameRows =
        step instanceof Step.Mutate
            || step instanceof Step.Select
            || step instanceof Step.AddColumns
            || step instanceof Step.Broadcast;
    return sameRows ? before : before + 1;
  }

  public Step step() {
    return step;
  }

  public RowOrder order() {
    return order;
  }

  /**
   * How many steps have changed the rows since the source. Random values depend on it, so that a
   * sample of a sample is not biased when both have one seed.
   */
  public int generation() {
    return generation;
  }

  /** The names, if they are known without asking. */
  public @Nullable ColumnNames knownNames() {
    return names;
  }

  public ColumnNames names(Supplier<List<String>> find) {
    ColumnNames known = names;
    if (known == null) {
      known = ColumnNames.of(find.get());
      names = known;
    }
    return known;
  }

  /** The types, if they are known without asking. */
  public @Nullable Description knownDescription() {
    return description;
  }

  public Description description(Supplier<Description> find) {
    Description known = description;
    if (known == null) {
      known = find.get();
      description = known;
    }
    return known;
  }

  public Placement placement(Supplier<Placement> find) {
    Placement known = placement;
    if (known == null) {
      known = find.get();
      placement = known;
    }
    return known;
  }
}
