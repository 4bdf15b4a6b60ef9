package dev.kindling.cli;

import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "upload",
    description = "Makes a table of a CSV file on this machine.",
    footer = {"", "Example:", "  kindling upload cars.csv default.cars --types \"zip string\""})
final class UploadCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FILE.csv", description = "The file.")
  Path file = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "TABLE",
      description = "The table. It must not exist, unless --append or --overwrite is given.")
  String table = "";

  @Mixin SaveOptions save = new SaveOptions();
  @Mixin CsvOptions csv = new CsvOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    Frame rows = csv.read(file);
    save.check(connection);
    return connection.use(
        spark -> {
          save.save(spark.copyTo(rows), table);
          LoggerFactory.getLogger("dev.kindling")
              .info("Wrote {} rows to {}: {}", rows.rowCount(), table, rows.schema());
        });
  }
}
