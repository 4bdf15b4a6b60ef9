package dev.kindling.internal.ship.reach;

/** How sure it is that a function needs a method or a field. Later constants are surer. */
public enum Need {
  /** Another function may want it. The code is sent, but no value is read for its sake. */
  SPARE,
  /** Reflection or {@code toString} may get to it. What cannot travel fails only if it is used. */
  POSSIBLE,
  /** A library or the JDK is given an object, and can call this method of it. */
  CALLBACK,
  /** The function's own code uses it. */
  CERTAIN;

  public boolean isAtLeast(Need other) {
    return compareTo(other) >= 0;
  }
}
