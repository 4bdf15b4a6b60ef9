package dev.kindling.benchmarks;

import com.google.common.base.Preconditions;
import dev.kindling.local.LocalSpark;
import dev.kindling.local.launch.JavaCommand;
import dev.kindling.local.launch.MavenJars;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/**
 * Races XGBoost4J in {@code apply} against XGBoost in PySpark's {@code mapInPandas}, on one model
 * file, and prints a Markdown table. Only the client has the Java library. The answer weighs each
 * loan's risk by its id, so it shows a risk that is given to the wrong loan.
 */
public final class ModelRace {
  private static final String XGBOOST = "ml.dmlc:xgboost4j_2.12:2.1.4";
  private static final String SOURCES = "benchmarks/src/xgboost/";
  private static final String SCRIPT = SOURCES + "xgboost_contender.py";
  private static final Path OUTPUT = Path.of("benchmarks/target/xgboost");
  private static final String MODEL = OUTPUT.resolve("loans.ubj").toString();

  private ModelRace() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String python = Peer.python();
    String loans = loans(5_000_000);
    Map<String, List<String>> commands = new LinkedHashMap<>();
    commands.put("PySpark", List.of(python, SCRIPT, MODEL, loans));
    commands.put("Kindling", compiledContender(loans));
    try (LocalSpark server = SideBySide.server("4.1.2").start()) {
      ProcessBuilder training =
          new ProcessBuilder(python, SCRIPT, MODEL, loans(100_000), "train").inheritIO();
      training.environment().put("SPARK_REMOTE", server.url());
      Preconditions.checkState(training.start().waitFor() == 0, "the model was not trained");
      Peer.pyspark().printHeader("local[2]");
      Peer.pyspark().print("xgboost", Race.run(commands, false, server.url()));
    }
  }

  private static String loans(int count) {
    return """
        select id,
          1000d + pmod(xxhash64(id, 1), 39000) amount,
          36 + 24 * int(pmod(xxhash64(id, 2), 2)) term,
          5 + pmod(xxhash64(id, 3), 2500) / 100d rate,
          20000d + pmod(xxhash64(id, 4), 180000) income,
          pmod(xxhash64(id, 5), 4000) / 100d dti,
          600 + int(pmod(xxhash64(id, 6), 250)) fico,
          pmod(xxhash64(id, 7), 1000) / 1000d utilization,
          int(pmod(xxhash64(id, 8), 4)) delinquencies,
          int(pmod(xxhash64(id, 9), 30)) employed,
          int(pmod(xxhash64(id, 10), 25)) accounts
        from range(0, %d, 1, 4)"""
        .formatted(count);
  }

  private static List<String> compiledContender(String query) throws IOException {
    List<Path> jars = new ArrayList<>(Commands.kindlingJars());
    jars.addAll(MavenJars.resolve("XGBoost4J", List.of(XGBOOST), List.of()));
    Path classes = Files.createDirectories(OUTPUT.resolve("classes"));
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-d",
                classes.toString(),
                "-cp",
                System.getProperty("java.class.path")
                    + File.pathSeparator
                    + JavaCommand.classPath(jars),
                SOURCES + "XgboostContender.java");
    Preconditions.checkState(status == 0, "the contender does not compile");
    jars.add(classes);
    return Commands.java(jars, List.of(), "XgboostContender", MODEL, query);
  }
}
