package dev.kindling.cli;

import dev.kindling.Spark;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "upload",
    description = "Writes a CSV file on this machine to a table.",
    footer = {
      "",
      "Example:",
      "  kindling upload cars.csv default.cars --types \"zip string\"",
      "  kindling upload - orders --upsert id --table-format delta < today.csv"
    })
final class UploadCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FILE.csv", description = "The file, or - for stdin.")
  Path file = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "TABLE",
      description = "The table. It must not exist, unless an option says what becomes of its rows.")
  String table = "";

  @Mixin SaveOptions save = new SaveOptions();
  @Mixin CsvOptions csv = new CsvOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    save.check(connection);
    boolean isStdin = file.toString().equals("-");
    if (!isStdin && Files.isRegularFile(file)) {
      return upload(file);
    }
    // A pipe can be read only once.
    Path copy = Files.createTempFile("kindling-upload-", ".csv");
    copy.toFile().deleteOnExit();
    try (InputStream in = isStdin ? System.in : Files.newInputStream(file);
        OutputStream out = Files.newOutputStream(copy)) {
      in.transferTo(out);
    }
    try {
      return upload(copy);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          Objects.toString(e.getMessage())
              .replace(copy.toString(), isStdin ? "stdin" : file.toString()),
          e);
    }
  }

  private int upload(Path source) throws IOException {
    // Where no table can lend its types, a bad file is reported before a server is started.
    Frame early = save.keepsColumns() || save.overwrite ? null : csv.read(source);
    return connection.use(
        spark -> {
          Frame rows = early != null ? early : read(source, spark);
          save.save(spark.copyTo(rows), table, OptionalLong.of(rows.rowCount()));
        });
  }

  private Frame read(Path source, Spark spark) {
    Schema columns =
        spark.catalog().tableExists(table) ? spark.catalog().columns(table) : Schema.of();
    try {
      return csv.read(source, columns);
    } catch (IllegalArgumentException e) {
      if (save.keepsColumns()) {
        throw e;
      }
      // An overwrite may change a column's type, but one that fits keeps it.
      return csv.read(source, Schema.of(fitting(source, columns, columns.fields())));
    }
  }

  /** Those of some columns whose types the file's values fit. Meanwhile the others are text. */
  private List<Field> fitting(Path source, Schema all, List<Field> some) {
    List<Field> trial =
        all.fields().stream()
            .map(
                field ->
                    some.contains(field) ? field : new Field(field.name(), DataType.Simple.STRING))
            .toList();
    try {
      csv.read(source, Schema.of(trial));
      return some;
    } catch (IllegalArgumentException e) {
      int half = some.size() / 2;
      return half == 0
          ? List.of()
          : Stream.concat(
                  fitting(source, all, some.subList(0, half)).stream(),
                  fitting(source, all, some.subList(half, some.size())).stream())
              .toList();
    }
  }
}
