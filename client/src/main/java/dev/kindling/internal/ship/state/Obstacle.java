package dev.kindling.internal.ship.state;

/** The reason why one object cannot be shown to arrive equal. */
final class Obstacle extends RuntimeException {
  private static final long serialVersionUID = 1;

  static final String CAPTURE_LESS =
      "Capture only the data that the function needs, or build the value on the cluster with PerExecutor.of(() -> ...).";

  final transient Node node;
  final String fix;

  /** The reason follows "because". */
  Obstacle(Node node, String reason, String fix) {
    super(reason, null, false, false);
    this.node = node;
    this.fix = fix;
  }

  Obstacle(Node node, String reason) {
    this(node, reason, CAPTURE_LESS);
  }
}
