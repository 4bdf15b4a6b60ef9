package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import dev.kindling.Export;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Runs SQL statements, and prints their results.",
    footer = {
      "",
      "Example:",
      "  kindling sql \"select * from range(:n)\" --param n:int=3 --format csv"
    })
final class SqlCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "QUERY",
      description = "Statements with semicolons between them (default: stdin).")
  @Nullable String query;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Reads the statements from a file.")
  @Nullable Path file;

  @Mixin ParameterOptions parameters = new ParameterOptions();
  @Mixin ExportOptions export = new ExportOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    List<SqlScript.Statement> statements = SqlScript.split(script());
    if (statements.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no SQL to run. Give it as an argument, with -f FILE, or on stdin.");
    }
    Map<String, Object> values = parameters.values();
    export.output.check();
    return connection.use(spark -> export.write(out -> run(statements, values, spark, out)));
  }

  private String script() throws IOException {
    if (query != null && file != null) {
      throw new IllegalArgumentException("give either a query or -f FILE.");
    }
    return query != null
        ? query
        : file != null
            ? Files.readString(file)
            : UTF_8.newDecoder().decode(ByteBuffer.wrap(System.in.readAllBytes())).toString();
  }

  private void run(
      List<SqlScript.Statement> statements,
      Map<String, Object> values,
      Spark spark,
      OutputStream out)
      throws IOException {
    boolean printed = false;
    for (int i = 0; i < statements.size(); i++) {
      String place = "statement " + (i + 1) + " (line " + statements.get(i).line() + ")";
      try {
        Table result = spark.sql(statements.get(i).text(), values);
        boolean leftOut = i < statements.size() - 1 && !export.output.format().isForPeople();
        try (Export batches = export.open(result)) {
          if (batches.schema().size() == 0) {
            continue;
          }
          if (leftOut) {
            // It runs all the same: it may be a check that is meant to fail.
            long rows = Streams.stream(batches).mapToLong(Frame::rowCount).sum();
            LoggerFactory.getLogger("dev.kindling")
                .warn(
                    "The result of {} is left out (rows: {}): this format holds only the last statement's.",
                    place,
                    rows);
          } else {
            out.write(printed ? new byte[] {'\n'} : new byte[0]);
            export.print(batches, out);
            printed = true;
          }
        }
      } catch (QueryException e) {
        throw statements.size() == 1
            ? e
            : new QueryException(place + ": " + e.getMessage(), null, null, Map.of(), null, e);
      }
    }
  }
}
