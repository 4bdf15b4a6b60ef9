package dev.kindling.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.polyglot.ScriptRunner;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.util.ValueText;
import dev.kindling.testing.Installed;
import dev.kindling.udf.Part;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short ways to make and call functions. */
final class Calls {
  static final Frame ONE = Frame.row("id", 1L);

  private Calls() {}

  static RFunction r(String source) {
    return RFunction.of(source).interpreter(Installed.r());
  }

  static PythonFunction python(String source) {
    return PythonFunction.of(source).interpreter(Installed.python());
  }

  /** The columns and rows on one line. */
  static String text(Frame frame) {
    return frame.schema()
        + " = "
        + frame.rows().stream()
            .map(row -> ValueText.exact(row.values()))
            .collect(Collectors.joining(" "));
  }

  record Input(Part part, Frame whole) implements FunctionRunner.Input {
    @Override
    public List<Frame> sides() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Stream<Frame> batches() {
      return Stream.of(whole);
    }
  }

  static FunctionRunner runner(ScriptFunction function, String columns) {
    return new ScriptRunner(function.script, Job.Shape.FRAME, Schema.parse(columns), () -> false);
  }

  /** The result of one part under declared columns. */
  static String declared(ScriptFunction function, String columns, Frame input) throws Exception {
    try (FunctionRunner runner = runner(function, columns)) {
      return text(runner.run(new Input(Part.ofPartition(0), input)).findFirst().orElseThrow());
    }
  }

  /**
   * The result or the error of each group, when all are announced at once. Each is keyed by its
   * first column.
   */
  static List<String> groups(ScriptFunction function, String columns, Frame... groups) {
    List<FunctionRunner.Input> inputs = new ArrayList<>();
    for (Frame group : groups) {
      inputs.add(new Input(new Part(Frame.of(group.column(0)).rows().get(0), 0), group));
    }
    List<String> outcomes = new ArrayList<>();
    try (FunctionRunner runner = runner(function, columns)) {
      runner.expect(inputs);
      for (FunctionRunner.Input input : inputs) {
        try {
          outcomes.add(text(runner.run(input).findFirst().orElseThrow()));
        } catch (Exception e) {
          outcomes.add(e.getMessage().lines().findFirst().orElse(""));
        }
        System.err.println("end of group");
      }
    }
    return outcomes;
  }

  interface Work {
    void run() throws Exception;
  }

  static String stderrOf(Work work) throws Exception {
    PrintStream before = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      work.run();
    } finally {
      System.setErr(before);
    }
    return printed.toString(UTF_8);
  }

  static Path write(Path folder, String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), content);
  }
}
