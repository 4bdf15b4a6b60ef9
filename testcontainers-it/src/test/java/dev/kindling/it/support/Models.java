package dev.kindling.it.support;

import dev.kindling.frame.Frame;
import dev.kindling.pins.Board;
import dev.kindling.pins.PinOptions;
import dev.kindling.polyglot.PythonFunction;
import dev.kindling.polyglot.RFunction;
import dev.kindling.testing.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Fits models in the real R and Python, and pins them in the form that vetiver does. */
public final class Models {
  private static final RFunction R =
      RFunction.of(
          """
          function(x) {
            made <- local(eval(parse(text = x$code)), envir = list2env(list(x = x), parent = globalenv()))
            saveRDS(made$pinned, x$file, version = 2)
            if (is.null(made$rows)) data.frame(none = 1) else made$rows
          }
          """);

  private static final PythonFunction PYTHON =
      PythonFunction.of(
          """
          import joblib

          def fit(x):
              made = {}
              exec(x["code"][0], made)
              joblib.dump(made["model"], x["file"][0])
              return made["rows"]
          """);

  private Models() {}

  /**
   * Pins the element {@code pinned} of the list that the code ends with, and gives its element
   * {@code rows}.
   */
  public static Frame pinInR(Board board, String name, String code, String... packages)
      throws IOException, InterruptedException {
    Installed.r();
    Path file = Files.createTempFile("model", ".rds");
    try {
      Frame rows = R.apply(Frame.row("code", code, "file", file.toString()));
      board.upload(
          name, file, PinOptions.defaults().type("rds").user("required_pkgs", List.of(packages)));
      return rows;
    } finally {
      Files.delete(file);
    }
  }

  /** Pins the code's variable {@code model}, and gives its variable {@code rows}. */
  public static Frame pinInPython(Board board, String name, String prototype, String code)
      throws IOException, InterruptedException {
    Installed.python("sklearn", "joblib");
    Path file = Files.createTempFile("model", ".joblib");
    try {
      Frame rows = PYTHON.apply(Frame.row("code", code, "file", file.toString()));
      Map<String, Object> vetiver =
          Map.of("required_pkgs", List.of("vetiver", "scikit-learn"), "prototype", prototype);
      board.upload(name, file, PinOptions.defaults().type("joblib").user("vetiver_meta", vetiver));
      return rows;
    } finally {
      Files.delete(file);
    }
  }
}
