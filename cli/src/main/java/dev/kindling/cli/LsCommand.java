package dev.kindling.cli;

import dev.kindling.Catalog;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "ls",
    description = "Lists the catalogs, the schemas of a catalog, or the tables of a schema.",
    footer = {"", "Example:", "  kindling ls spark_catalog.default"})
final class LsCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "CATALOG[.SCHEMA]",
      description = "What to list. A schema of the current catalog may stand alone.")
  @Nullable String name;

  @Mixin OutputOptions output = new OutputOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    output.check();
    return connection.use(spark -> output.print(Frame.of(list(spark.catalog()))));
  }

  private Column list(Catalog catalog) {
    if (name == null) {
      return Column.of("catalog", Simple.STRING, catalog.catalogs());
    }
    String bare =
        name.matches("`([^`]|``)*`")
            ? name.substring(1, name.length() - 1).replace("``", "`")
            : name;
    boolean isSchema =
        (bare.equals(name) && name.contains("."))
            || (!catalog.catalogs().contains(bare) && catalog.schemas().contains(bare));
    return isSchema
        ? Column.of("table", Simple.STRING, catalog.tables(name))
        : Column.of("schema", Simple.STRING, catalog.schemas(name));
  }
}
