package dev.kindling.internal.task;

/** A fault that Kindling finds, as opposed to one that the function throws. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String fix;
  private final boolean stopsQuery;

  /** A fault of one part, after which {@code tryApply} goes on with the others. */
  public Refusal(String problem, String fix) {
    this(problem, fix, false);
  }

  private Refusal(String problem, String fix, boolean stopsQuery) {
    super(problem);
    this.fix = fix;
    this.stopsQuery = stopsQuery;
  }

  /** A fault that is not one part's, and so stops even {@code tryApply}. */
  public static Refusal ofQuery(String problem, String fix) {
    return new Refusal(problem, fix, true);
  }

  static Refusal tooLarge(String problem) {
    return new Refusal(
        problem,
        "Use applyBatches, which takes its input a batch at a time, or make the parts smaller.");
  }

  public String fix() {
    return fix;
  }

  boolean stopsQuery() {
    return stopsQuery;
  }
}
