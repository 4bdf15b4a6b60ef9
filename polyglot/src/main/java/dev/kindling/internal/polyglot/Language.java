package dev.kindling.internal.polyglot;

import java.util.List;
import java.util.Locale;

/** What differs between the languages, but for their codecs and their syntax. */
public enum Language {
  R(
      "R",
      ".R",
      List.of("KINDLING_RSCRIPT"),
      List.of("Rscript"),
      List.of(),
      List.of("/dev/kindling/internal/polyglot/worker.R"),
      "/dev/kindling/internal/polyglot/survey.R"),
  PYTHON(
      "Python",
      ".py",
      List.of("KINDLING_PYTHON", "PYSPARK_PYTHON"),
      List.of("python3", "python"),
      List.of("pandas", "pyarrow"),
      List.of(
          "/dev/kindling/internal/polyglot/kindling_worker.py",
          "/dev/kindling/internal/polyglot/kindling_tables.py",
          "/dev/kindling/internal/polyglot/kindling_refusal.py"),
      "/dev/kindling/internal/polyglot/kindling_survey.py");

  final String title;
  final String ending;

  /**
   * The environment variables that may name the interpreter, and the names that it has on the PATH.
   */
  @SuppressWarnings("ImmutableEnumChecker") // These lists come from List.of.
  final List<String> variables, programs;

  /** The packages that the worker needs, and its resources, of which the first is run. */
  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> needs, worker;

  final String survey;

  Language(
      String title,
      String ending,
      List<String> variables,
      List<String> programs,
      List<String> needs,
      List<String> worker,
      String survey) {
    this.title = title;
    this.ending = ending;
    this.variables = variables;
    this.programs = programs;
    this.needs = needs;
    this.worker = worker;
    this.survey = survey;
  }

  boolean isSource(String file) {
    return file.toLowerCase(Locale.ROOT).endsWith(ending.toLowerCase(Locale.ROOT));
  }

  SourceFacts scan(String source) {
    return this == R ? RSyntax.scan(source) : PythonSyntax.scan(source);
  }
}
