package dev.kindling.oracle;

import dev.kindling.udf.Scalar;
import java.util.ArrayList;
import java.util.List;

/** A list of ways in which people write functions. Each sets its state up, and gives a function. */
public abstract class Idioms {
  /** Sets up the state of a case, and gives its function. */
  public interface Setup {
    Scalar.Of1<Object> function() throws Exception;
  }

  /** The refusal holds {@code refusedWith}. If that is null, the case must travel. */
  record Idiom(String name, Setup setup, String refusedWith) {}

  private final List<Idiom> idioms = new ArrayList<>();

  protected final void travels(String name, Setup setup) {
    idioms.add(new Idiom(name, setup, null));
  }

  protected final void isRefused(String name, String with, Setup setup) {
    idioms.add(new Idiom(name, setup, with));
  }

  protected abstract void list();

  final List<Idiom> all() {
    idioms.clear();
    list();
    return List.copyOf(idioms);
  }
}
