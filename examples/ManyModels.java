import static dev.kindling.Functions.*;

import dev.kindling.*;
import dev.kindling.frame.*;
import dev.kindling.udf.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/**
 * One model for each of 388 generated routes, of which a few cannot be fitted. Run it with {@code
 * ./kindling run examples/ManyModels.java}.
 */
public class ManyModels {
  static final int ROUTES = 388;

  /** A route's arrival delay as a line in its departure delay. */
  static Frame fit(Frame flights, Part part) {
    Frame landed = flights.filter(row -> !row.isNull("arr_delay"));
    part.count("flights", flights.rowCount());
    part.count("cancelled", flights.rowCount() - landed.rowCount());
    if (landed.rowCount() < 3) {
      throw new IllegalArgumentException(
          "a line needs 3 flights, and there are " + landed.rowCount());
    }
    if (landed.rowCount() < 10) {
      part.warn("only " + landed.rowCount() + " flights");
    }
    double[][] points = landed.matrix("dep_delay", "arr_delay");
    double meanX = Arrays.stream(points).mapToDouble(p -> p[0]).average().orElseThrow();
    double meanY = Arrays.stream(points).mapToDouble(p -> p[1]).average().orElseThrow();
    double slope =
        Arrays.stream(points).mapToDouble(p -> (p[0] - meanX) * (p[1] - meanY)).sum()
            / Arrays.stream(points).mapToDouble(p -> (p[0] - meanX) * (p[0] - meanX)).sum();
    if (landed.rowCount() > 1000) {
      System.out.println("a busy route, with " + landed.rowCount() + " flights");
    }
    return Frame.row("intercept", meanY - slope * meanX, "slope", slope);
  }

  record Scored(Double arrDelay, double predicted) {}

  record Accuracy(int flights, double meanError) {}

  public static void main(String[] args) throws IOException {
    Frame local = generate();
    System.out.println("1. The flights\n" + local.summary());

    Frame group = local.groups("route").get(1);
    Part part = new Part(group.select("route").rows().get(0), 0);
    System.out.println("\n2. One route, with no cluster\n" + fit(group, part));

    try (Spark spark = Spark.connect()) {
      Table flights = spark.copyTo(local);

      // What the function prints and warns of comes to stderr, labelled with its route.
      Table fitted =
          flights
              .groupBy("route")
              .tryApply("route string, intercept double, slope double", ManyModels::fit);
      Frame fits;
      try (Query query = fitted.start()) {
        fits = query.collect().arrange("route");
        System.out.println("\n3. All routes\n" + query.counters());
      }
      Frame models = fits.filter(row -> row.isNull("error")).drop("error");
      System.out.println(models.rowCount() + " models\n" + models.head(3));
      System.out.println("\n4. The routes that failed");
      for (Row failed : fits.filter(row -> !row.isNull("error")).rows()) {
        System.out.println(failed.getString("route") + ": " + failed.getString("error"));
      }

      // The file stands for a model that a library saved, and can only load from a path.
      Path saved = Files.createTempFile("models", ".arrow");
      ArrowIpc.write(models, saved);
      ShippedFile file = spark.shipFile(saved);
      Files.delete(saved);
      PerExecutor<Map<String, Row>> byRoute = PerExecutor.of(() -> load(file.path()));
      Table scored = flights.applyColumns("predicted double", f -> predict(f, byRoute.get()));
      System.out.println("\n5. Each flight with its prediction");
      scored.head(3).show();

      System.out.println("\n6. The routes that are hardest to predict");
      scored
          .dropNulls("predicted")
          .groupBy("route")
          .applyRecords(Scored.class, Accuracy.class, ManyModels::accuracy)
          .arrange(col("meanError").desc())
          .head(3)
          .show();
    }
  }

  static Map<String, Row> load(Path file) throws IOException {
    Map<String, Row> models = new HashMap<>();
    ArrowIpc.read(file).rows().forEach(model -> models.put(model.getString("route"), model));
    return models;
  }

  static Frame predict(Frame flights, Map<String, Row> models) {
    String[] routes = flights.strings("route");
    double[] late = flights.doubles("dep_delay", 0);
    List<Double> predicted = new ArrayList<>();
    for (int i = 0; i < routes.length; i++) {
      Row model = models.get(routes[i]);
      predicted.add(
          model == null ? null : model.getDouble("intercept") + model.getDouble("slope") * late[i]);
    }
    return flights.with(Column.of("predicted", "double", predicted));
  }

  static List<Accuracy> accuracy(List<Scored> flights) {
    flights.removeIf(flight -> flight.arrDelay() == null);
    double error =
        flights.stream()
            .mapToDouble(f -> Math.abs(f.arrDelay() - f.predicted()))
            .average()
            .orElseThrow();
    return List.of(new Accuracy(flights.size(), error));
  }

  /** Most routes have about 150 flights. The first is busy, and the last three have hardly any. */
  static Frame generate() {
    Random random = new Random(388);
    FrameBuilder flights = Frame.builder("route string, dep_delay double, arr_delay double");
    for (int route = 0; route < ROUTES; route++) {
      int left = ROUTES - route;
      int count = route == 0 ? 2000 : left == 3 ? 6 : left < 3 ? left : 100 + random.nextInt(100);
      for (int i = 0; i < count; i++) {
        double late = random.nextInt(90) - 10;
        double arrival = Math.rint(-5 + (0.8 + route / 1000.0) * late + 8 * random.nextGaussian());
        boolean cancelled = i % 50 == 49;
        flights.add(
            String.format("R%03d", route), cancelled ? null : late, cancelled ? null : arrival);
      }
    }
    return flights.build();
  }
}
