package dev.kindling.cli;

import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.frame.Schema;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "describe",
    description = "Lists the columns of a table.",
    footer = {"", "Example:", "  kindling describe main.sales.orders --summary"})
final class DescribeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TABLE", description = "The table or view.")
  String table = "";

  @Option(
      names = "--summary",
      description = "Adds counts, means and ranges, which reads the whole table.")
  boolean summary;

  @Mixin OutputOptions output = new OutputOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    output.check();
    return connection.use(
        spark ->
            output.print(
                summary ? spark.table(table).summary() : columns(spark.catalog().columns(table))));
  }

  private static Frame columns(Schema schema) {
    FrameBuilder columns = Frame.builder("column string, type string");
    schema.fields().forEach(field -> columns.add(field.name(), field.type().toString()));
    return columns.build();
  }
}
