//DEPS org.ejml:ejml-simple:0.46.1
//DEPS org.apache.commons:commons-statistics-distribution:1.1

import static dev.kindling.Functions.*;

import dev.kindling.*;
import dev.kindling.frame.*;
import dev.kindling.udf.FrameFunction;
import java.nio.file.Path;
import java.util.*;
import org.apache.commons.statistics.distribution.TDistribution;
import org.ejml.simple.SimpleMatrix;

/**
 * A tour of {@code apply} on R's mtcars (Motor Trend 1974; Henderson and Velleman 1981), from
 * counting rows to a regression for each group. Run it with {@code ./kindling run
 * examples/Mtcars.java}.
 */
public class Mtcars {
  public static void main(String[] args) {
    Frame mtcars = readMtcars();
    try (Spark spark = Spark.connect()) {
      Table cars = spark.copyTo(mtcars);
      FrameFunction countRows = f -> Frame.row("x", f.rowCount());

      show("1. Rows in each partition", cars.apply(countRows));
      show("   The same, with the columns declared", cars.apply("x long", countRows));
      show(
          "2. Rows and columns",
          cars.apply(f -> Frame.of(Column.ofInts("x", f.rowCount(), f.columnCount()))));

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

      show("7. There and back", cars.apply(f -> f));
      show("8. Three columns", cars.apply(f -> f.select("mpg", "cyl", "disp")));

      String three = "mpg double, cyl double, disp double";
      show("9. The thriftiest car of each partition", cars.apply(three, Mtcars::thriftiest));
      show("10. Over 25 mpg, with a cylinder more", cars.apply(three, Mtcars::thriftyAndUpgraded));

      // EJML is on no cluster. It travels with the function, and nothing is uploaded by hand.
      System.out.println("\n11. A regression, here\n" + fit(mtcars));
      show("12. The same function on each partition", cars.apply(Mtcars::fit));
      show("13. And for each gearbox", byGearbox.apply(Mtcars::fit).arrange(col("am")));
    }
  }

  static Frame thriftiest(Frame cars) {
    double best = Arrays.stream(cars.doubles("mpg")).max().orElseThrow();
    return cars.select("mpg", "cyl", "disp").filter(car -> car.getDouble("mpg") == best);
  }

  static Frame thriftyAndUpgraded(Frame cars) {
    Frame thrifty = cars.select("mpg", "cyl", "disp").filter(car -> car.getDouble("mpg") > 25);
    return thrifty.with(
        Column.ofDoubles("cyl", Arrays.stream(thrifty.doubles("cyl")).map(n -> n + 1).toArray()));
  }

  /** Least squares of mpg on all other columns, tidied as R's broom does it. */
  static Frame fit(Frame cars) {
    double[] ones = new double[cars.rowCount()];
    Arrays.fill(ones, 1);
    Frame terms = Frame.of(Column.ofDoubles("(Intercept)", ones));
    for (Column column : cars.drop("mpg").columns()) {
      terms = terms.with(column);
    }

    // As in R, a term that the earlier ones already explain is left out, and reported as NaN.
    List<String> estimable = new ArrayList<>();
    for (String term : terms.columnNames()) {
      estimable.add(term);
      if (matrix(terms.select(estimable)).svd(true).rank() < estimable.size()) {
        estimable.remove(term);
      }
    }

    SimpleMatrix x = matrix(terms.select(estimable));
    SimpleMatrix y = matrix(cars.select("mpg"));
    SimpleMatrix inverse = x.pseudoInverse();
    SimpleMatrix slopes = inverse.mult(y);
    int freedom = cars.rowCount() - estimable.size();
    double sigma = freedom == 0 ? Double.NaN : y.minus(x.mult(slopes)).normF() / Math.sqrt(freedom);

    FrameBuilder tidy =
        Frame.builder(
            "term string, estimate double, std_error double, statistic double, p_value double");
    for (String term : terms.columnNames()) {
      int i = estimable.indexOf(term);
      double estimate = i < 0 ? Double.NaN : slopes.get(i);
      double error = i < 0 ? Double.NaN : sigma * inverse.getRow(i).normF();
      double t = estimate / error;
      double p =
          Double.isNaN(t) ? t : 2 * TDistribution.of(freedom).survivalProbability(Math.abs(t));
      tidy.add(term, estimate, error, t, p);
    }
    return tidy.build();
  }

  static SimpleMatrix matrix(Frame frame) {
    return new SimpleMatrix(frame.columns().stream().map(Column::doubles).toArray(double[][]::new))
        .transpose();
  }

  /** R keeps every column of mtcars as a double. */
  static Frame readMtcars() {
    Path source = Path.of(System.getProperty("kindling.source", "examples/Mtcars.java"));
    Frame read = Csv.read(source.resolveSibling("data/mtcars.csv"));
    return Frame.of(
        read.columns().stream().map(c -> Column.ofDoubles(c.name(), c.doubles())).toList());
  }

  static void show(String title, Table table) {
    System.out.println("\n" + title);
    table.show(50);
  }
}
