import static dev.kindling.Functions.*;

import dev.kindling.*;
import dev.kindling.frame.*;
import dev.kindling.polyglot.RFunction;
import java.nio.file.Path;

/**
 * The tour of Mtcars.java, with the functions that a user of sparklyr's {@code spark_apply} would
 * write. It needs R here and on the executors, and broom here. Run it with {@code ./kindling run
 * examples/MtcarsInR.java}.
 */
public class MtcarsInR {
  public static void main(String[] args) throws InterruptedException {
    Frame mtcars = readMtcars();
    try (Spark spark = Spark.connect()) {
      Table cars = spark.copyTo(mtcars);
      RFunction countRows = RFunction.of("nrow");

      show("1. Rows in each partition", cars.apply(countRows));
      show("   The same, with the columns declared", cars.apply("x long", countRows));
      show("2. Rows and columns", cars.apply(RFunction.of("dim")));

      Table byGearbox = cars.groupBy("am");
      try {
        byGearbox.apply("x long", countRows).collect();
      } catch (FunctionException e) {
        System.out.println("\n3. A grouped result needs a place for its key\n" + e.getMessage());
      }
      show("4. Rows for each gearbox", byGearbox.apply("am long, x long", countRows).arrange("am"));
      show(
          "5. The key under another name",
          byGearbox.apply("notam long, x long", countRows).arrange("notam"));
      show(
          "6. Rows for each number of cylinders",
          cars.groupBy("cyl").apply("cyl long, x long", countRows).arrange("cyl"));

      show("7. There and back", cars.apply(RFunction.of("function(x) x")));
      String three = "mpg double, cyl double, disp double";
      RFunction threeColumns = RFunction.of("function(x) x[c('mpg', 'cyl', 'disp')]");
      show("8. Three columns", cars.apply(threeColumns));
      show("   The same, with the columns declared", cars.apply(three, threeColumns));

      RFunction thriftiest =
          RFunction.of("function(x) subset(x, mpg == max(mpg), c(mpg, cyl, disp))");
      show("9. The thriftiest car of each partition", cars.apply(three, thriftiest));
      RFunction upgrade =
          RFunction.of(
              """
              function(x, least) {
                thrifty <- subset(x, mpg > least, c(mpg, cyl, disp))
                transform(thrifty, cyl = cyl + 1)
              }
              """);
      show("10. Over 25 mpg, with a cylinder more", cars.apply(three, upgrade.with("least", 25)));

      // Executors that lack broom get it from this machine, with the packages that it needs.
      RFunction fit = RFunction.of("function(x) broom::tidy(lm(mpg ~ ., x))");
      System.out.println("\n11. A regression, here\n" + fit.apply(mtcars));
      show("12. The same function on each partition", cars.apply(fit));
      show("13. And for each gearbox", byGearbox.apply(fit).arrange(col("am")));
    }
  }

  /** R keeps every column of mtcars as a double. */
  static Frame readMtcars() {
    Path source = Path.of(System.getProperty("kindling.source", "examples/MtcarsInR.java"));
    Frame read = Csv.read(source.resolveSibling("data/mtcars.csv"));
    return Frame.of(
        read.columns().stream().map(c -> Column.ofDoubles(c.name(), c.doubles())).toList());
  }

  static void show(String title, Table table) {
    System.out.println("\n" + title);
    table.show(50);
  }
}
