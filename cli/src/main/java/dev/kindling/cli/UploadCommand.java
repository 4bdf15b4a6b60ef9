package dev.kindling.cli;

import com.google.common.collect.Iterables;
import dev.kindling.Functions;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.files.DataFiles;
import dev.kindling.files.FileBatches;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "upload",
    description =
        "Writes a file on this machine to a table: CSV, JSON, Parquet, Arrow, xlsx or rds.",
    footer = {
      "",
      "Example:",
      "  kindling upload cars.csv default.cars --types \"zip string\"",
      "  kindling upload sales.xlsx sales --sheet 2026 --append",
      "  kindling upload --pin ana/loans loans",
      "  kindling upload - orders --upsert id --table-format delta < today.csv"
    })
final class UploadCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..2",
      paramLabel = "FILE TABLE",
      hideParamSyntax = true,
      description =
          "The file, or - for stdin, unless --pin is given. Then the table, which must not exist, unless an option says what becomes of its rows.")
  List<String> arguments = List.of();

  @Mixin PinSource pin = new PinSource();
  @Mixin SaveOptions save = new SaveOptions();
  @Mixin CsvOptions csv = new CsvOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    if (arguments.size() != (pin.name == null ? 2 : 1)) {
      throw new IllegalArgumentException("give FILE TABLE, or --pin NAME TABLE.");
    }
    pin.requireBoardUsed();
    save.check(connection);
    Frame pinned = pin.read();
    if (pinned != null) {
      return connection.use(spark -> write(spark.copyTo(pinned), pinned.rowCount()));
    }
    if (!isStdin() && !Files.exists(file())) {
      throw new NoSuchFileException(file().toString());
    }
    try (FileProgress progress = new FileProgress()) {
      DataFiles reader = csv.reader().onProgress(progress);
      if (save.keepsColumns() || save.overwrite) {
        return connection.use(
            spark -> {
              try (FileBatches rows = open(withTypesOfTable(reader, spark))) {
                upload(rows, spark, progress);
              }
            });
      }
      // Where no table can lend its types, a bad file is reported before a server is started.
      try (FileBatches rows = open(reader)) {
        return connection.use(spark -> upload(rows, spark, progress));
      }
    }
  }

  private Path file() {
    return Path.of(arguments.get(0));
  }

  private String table() {
    return arguments.get(arguments.size() - 1);
  }

  private boolean isStdin() {
    return file().toString().equals("-");
  }

  private FileBatches open(DataFiles reader) {
    return isStdin() ? reader.open(System.in, "stdin") : reader.open(file());
  }

  /** An overwrite may change a column's type, but one that fits keeps it. */
  private DataFiles withTypesOfTable(DataFiles reader, Spark spark) {
    if (!spark.catalog().tableExists(table())) {
      return reader;
    }
    Schema columns = spark.catalog().columns(table());
    return save.keepsColumns() ? reader.typesLike(columns) : reader.preferTypes(columns);
  }

  /** The write begins only when the server has the last row, so a bad row changes nothing. */
  private void upload(FileBatches rows, Spark spark, FileProgress progress) {
    AtomicLong count = new AtomicLong();
    Iterable<Frame> counted =
        Iterables.transform(
            rows,
            frame -> {
              count.addAndGet(frame.rowCount());
              return frame;
            });
    Table uploaded = spark.copyTo(rows.schema(), counted);
    progress.close();
    // JSON names no column if it has no row.
    if (count.get() == 0
        && rows.schema().size() == 0
        && save.keepsColumns()
        && spark.catalog().tableExists(table())) {
      uploaded = spark.table(table()).head(0);
    }
    write(uploaded, count.get());
  }

  private void write(Table rows, long count) {
    save.save(save.keepsColumns() ? rows : withoutVoid(rows), table(), OptionalLong.of(count));
  }

  /** A table cannot have a column without a type. One of only nulls is text, as it is in CSV. */
  private static Table withoutVoid(Table rows) {
    Table typed = rows;
    for (Field field : rows.schema().fields()) {
      if (field.type() == DataType.Simple.NULL) {
        typed = typed.mutate(field.name(), Functions.col(field.name()).cast("string"));
      }
    }
    return typed;
  }
}
