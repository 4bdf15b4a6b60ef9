package dev.kindling.internal.task;

/** A fault that Kindling finds on the cluster, as opposed to one that the function throws. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String fix;

  Refusal(String problem, String fix) {
    super(problem);
    this.fix = fix;
  }

  static Refusal tooLarge(String problem) {
    return new Refusal(
        problem,
        "Use applyBatches, which takes its input a batch at a time, or make the parts smaller.");
  }

  String fix() {
    return fix;
  }
}
