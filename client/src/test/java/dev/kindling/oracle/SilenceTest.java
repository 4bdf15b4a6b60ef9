package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Code;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import dev.kindling.udf.PerExecutor;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Formatter;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

/** A query does not ask for the reports of a silent function, so none that can speak may be one. */
class SilenceTest {
  private interface Body extends Serializable {
    void run(Frame frame, Part part) throws Exception;
  }

  private static final class OwnError extends Exception {
    private static final long serialVersionUID = 1;
  }

  private record Loud(int value) {
    @Override
    public String toString() {
      System.out.println("asked");
      return "loud";
    }
  }

  private static Code code(Body body) {
    FrameFunction.WithPart function =
        (frame, part) -> {
          body.run(frame, part);
          return frame;
        };
    try (Cluster cluster = new Cluster()) {
      return cluster.pack(function).code();
    }
  }

  private static Named<Body> way(String name, Body body) {
    return named(name, body);
  }

  static List<Named<Body>> waysToSpeak() {
    Logger logger = Logger.getLogger("acme");
    Consumer<String> info = logger::info;
    BiConsumer<Part, String> warn = Part::warn;
    PerExecutor<String> shared = PerExecutor.of(() -> String.valueOf(new Loud(1)));
    Object loud = new Loud(2);
    return List.of(
        way("println", (f, part) -> System.out.println("x")),
        way("a method reference", (f, part) -> f.rows().forEach(System.err::println)),
        way("stdout as an Appendable", (f, part) -> ((Appendable) System.out).append("x")),
        way("a Formatter", (f, part) -> new Formatter(System.out).format("x")),
        way("a stack trace", (f, part) -> new Exception().printStackTrace()),
        way("an inherited stack trace", (f, part) -> new OwnError().printStackTrace()),
        way("a thread that dies", (f, part) -> new Thread(() -> f.column(9)).start()),
        way("a captured logger", (f, part) -> info.accept("x")),
        way("System.Logger", (f, part) -> System.getLogger("a").log(System.Logger.Level.INFO, "x")),
        way("SLF4J", (f, part) -> LoggerFactory.getLogger("a").info("x")),
        way("a count", (f, part) -> part.count("n", 1)),
        way("a captured warn", (f, part) -> warn.accept(part, "x")),
        way("a recipe", (f, part) -> f.column(shared.get())),
        way("a callback from the JDK", (f, part) -> f.column(String.valueOf(loud))),
        way("reflection", (f, part) -> part.getClass().getMethods()[0].invoke(part)));
  }

  @ParameterizedTest
  @MethodSource("waysToSpeak")
  void aFunctionThatCanSpeakIsNotSilent(Body body) {
    assertThat(code(body).silent()).isFalse();
  }

  @Test
  void oneThatOnlyComputesIs() {
    Body fit =
        (f, part) -> {
          double sum = Arrays.stream(f.doubles("x")).map(Math::sqrt).sum();
          if (sum < part.partition()) {
            throw new IllegalStateException("too small: " + sum + part.key());
          }
        };
    assertThat(code(fit).silent()).isTrue();
  }
}
