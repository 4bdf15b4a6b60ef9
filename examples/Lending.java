//DEPS org.tribuo:tribuo-regression-slm:4.3.2

import static dev.kindling.Functions.*;

import com.sun.net.httpserver.HttpServer;
import dev.kindling.*;
import dev.kindling.frame.*;
import dev.kindling.pins.*;
import dev.kindling.polyglot.*;
import dev.kindling.udf.*;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import org.tribuo.MutableDataset;
import org.tribuo.impl.ArrayExample;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.*;
import org.tribuo.regression.slm.*;

/**
 * Scores loans on the cluster with models that were fitted here: in Java, and, where R is installed
 * here and on the executors, in R.
 *
 * <pre>
 * ./kindling run examples/Lending.java                  # generated loans
 * ./kindling run examples/Lending.java loans.csv        # a file with LendingClub's columns
 * ./kindling run examples/Lending.java main.risk.loans  # a table
 * </pre>
 */
public class Lending {
  static final String[] FEATURES = {"term", "bc_util", "bc_open_to_buy", "all_util"};
  static final String SCORED =
      "term double, bc_util double, bc_open_to_buy double, all_util double, pred double";

  /** A fitted model: Tribuo's own object, which travels with Tribuo's jars. */
  record Model(org.tribuo.Model<Regressor> fitted) implements Serializable {
    static Model fit(Frame loans, org.tribuo.Trainer<Regressor> trainer) {
      RegressionFactory outputs = new RegressionFactory();
      var data = new MutableDataset<>(new SimpleDataSourceProvenance("loans", outputs), outputs);
      loans.rows().forEach(loan -> data.add(example(loan, loan.getDouble("int_rate"))));
      return new Model(trainer.train(data));
    }

    static ArrayExample<Regressor> example(Row loan, double rate) {
      double[] values = Arrays.stream(FEATURES).mapToDouble(loan::getDouble).toArray();
      return new ArrayExample<>(new Regressor("int_rate", rate), FEATURES, values);
    }

    /** The loans with their predicted interest rate, if that reaches the threshold. */
    Frame score(Frame loans, double threshold) {
      double[] rates =
          loans.rows().stream()
              .mapToDouble(loan -> fitted.predict(example(loan, 0)).getOutput().getValues()[0])
              .toArray();
      return loans
          .with(Column.ofDoubles("pred", rates))
          .filter(loan -> loan.getDouble("pred") >= threshold);
    }
  }

  public static void main(String[] args) throws Exception {
    java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
    // The model of step 6 arrives as bytes, so no code names its class.
    try (Spark spark = Spark.builder().ship(SparseLinearModel.class).connect()) {
      Table source =
          args.length == 0
              ? generated(spark)
              : args[0].endsWith(".csv")
                  ? spark.copyTo(Csv.read(Path.of(args[0])))
                  : spark.table(args[0]);
      Table training =
          source
              .select(columns(FEATURES).or(columns("int_rate")))
              .mutate("term", trim(substring(col("term"), 1, 4)))
              .mutate(across(everything(), c -> c.tryCast("double")))
              .filter(not(ifAny(everything(), Expr::isNull)));
      Table loans = training.select(FEATURES);

      System.out.println(
          "1. "
              + (args.length == 0 ? "Generated loans" : "The loans of " + args[0])
              + ": rows and sums");
      loans.summarise(n().as("rows"), across(everything(), Functions::sum)).show();

      System.out.println("\n2. Rows in each partition");
      loans.apply("rows long", f -> Frame.row("rows", f.rowCount())).show();

      Frame sample = training.head(20_000).collect();
      Model leastSquares = Model.fit(sample, new SLMTrainer(true));
      Model lasso = Model.fit(sample, new ElasticNetCDTrainer(0.01, 1.0));
      System.out.println(
          "\n3. Two models, fitted here on "
              + sample.rowCount()
              + " loans\n"
              + coefficients(leastSquares, lasso));

      Frame stretched = loans.filter(col("all_util").ge(130)).head(50).collect();
      System.out.println(
          "\n4. The LASSO's scores for a local sample\n" + lasso.score(stretched, 0).toString(5));

      System.out.println("\n5. Least squares over the whole table, on the cluster");
      loans
          .apply(SCORED, f -> leastSquares.score(f, 17))
          .summarise(
              n().as("reach_17"),
              countIf(col("pred").ge(18)).as("reach_18"),
              max(col("pred")).as("highest"))
          .show();
      Frame remote = loans.head(1000).apply(SCORED, f -> lasso.score(f, 0)).collect();
      System.out.println(
          "The LASSO's remote scores equal its local ones: "
              + remote.equals(lasso.score(remote.drop("pred"), 0)));

      scoreWithFetchedModel(spark, loans, lasso);
      scoreWithPinnedModel(loans, sample);
    }
  }

  /** The model stays behind a web service, and each executor fetches it once. */
  static void scoreWithFetchedModel(Spark spark, Table loans, Model model) throws IOException {
    if (!spark.toString().contains(" at 127.0.0.1:")) {
      System.out.println(
          "\n6. Left out: a remote cluster cannot reach this example's web service on loopback");
      return;
    }
    String key = UUID.randomUUID().toString();
    AtomicInteger requests = new AtomicInteger();
    HttpServer service = serve(model, key, requests);
    try {
      URI url = URI.create("http://127.0.0.1:" + service.getAddress().getPort() + "/model");
      PerExecutor<Model> fetched = PerExecutor.of(() -> fetch(url, key));
      long dear = loans.apply(SCORED, f -> fetched.get().score(f, 17)).count();
      System.out.println(
          "\n6. With the LASSO fetched over HTTP, "
              + dear
              + " loans reach 17. Requests: "
              + requests);
    } finally {
      service.stop(0);
    }
  }

  static Model fetch(URI url, String key) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(url).header("Authorization", "Bearer " + key).build();
    try (var in =
        new ObjectInputStream(
            HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofInputStream())
                .body())) {
      return (Model) in.readObject();
    }
  }

  static HttpServer serve(Model model, String key, AtomicInteger requests) throws IOException {
    HttpServer service = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    service.createContext(
        "/model",
        exchange -> {
          requests.incrementAndGet();
          boolean allowed =
              ("Bearer " + key).equals(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(allowed ? 200 : 401, 0);
          try (var out = new ObjectOutputStream(exchange.getResponseBody())) {
            out.writeObject(allowed ? model : null);
          }
        });
    service.start();
    return service;
  }

  /** The model is fitted in R and pinned. This program fetches it once, and the executors never. */
  static void scoreWithPinnedModel(Table loans, Frame sample) throws Exception {
    if (Interpreters.describeR().startsWith("none")) {
      System.out.println("\n7. Left out: there is no R on this machine");
      return;
    }
    Path folder = Files.createTempDirectory("lending");
    AtomicInteger downloads = new AtomicInteger();
    HttpServer service = publish(folder.resolve("board"), downloads);
    try {
      // In R, vetiver_pin_write(board, vetiver_model(fit, "rates")) pins a list like this one.
      RFunction fit =
          RFunction.of(
              """
              function(x) {
                fit <- lm(int_rate ~ ., x)
                serialize(list(model = fit, prototype = fit$model[0, -1]), NULL)
              }
              """);
      Path file =
          Files.write(folder.resolve("rates.rds"), (byte[]) fit.apply(sample).column(0).get(0));
      Board published = Board.folder(folder.resolve("board"));
      published.upload("rates", file, PinOptions.defaults().type("rds"));
      published.writeManifest();

      // For Posit Connect, this would be Board.connect().
      URI url = URI.create("http://127.0.0.1:" + service.getAddress().getPort() + "/");
      Board board = Board.url(url).cacheIn(folder.resolve("cache"));
      Frame totals =
          loans
              .applyColumns("pred double", Vetiver.model(board, "rates"))
              .summarise(
                  n().as("rows"),
                  countIf(col("pred").ge(17)).as("reach_17"),
                  max(col("pred")).as("highest"))
              .collect();
      System.out.println(
          "\n7. Least squares, fitted in R, pinned, and scored by R on the cluster\n" + totals);
      System.out.println(
          "Downloads of the model: "
              + downloads
              + ". Scoring row by row would take "
              + totals.longs("rows")[0]
              + " requests.");
    } finally {
      service.stop(0);
      try (var made = Files.walk(folder)) {
        made.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    }
  }

  /** A web server for a board's folder, which counts the downloads of models. */
  static HttpServer publish(Path board, AtomicInteger downloads) throws IOException {
    HttpServer service = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    service.createContext(
        "/",
        exchange -> {
          Path file = board.resolve(exchange.getRequestURI().getPath().substring(1)).normalize();
          boolean found = file.startsWith(board) && Files.isRegularFile(file);
          downloads.addAndGet(found && file.toString().endsWith(".rds") ? 1 : 0);
          exchange.sendResponseHeaders(found ? 200 : 404, 0);
          try (OutputStream out = exchange.getResponseBody()) {
            out.write(found ? Files.readAllBytes(file) : new byte[0]);
          }
        });
    service.start();
    return service;
  }

  /**
   * The models are linear, so their coefficients are what they predict for a step in each feature.
   */
  static Frame coefficients(Model leastSquares, Model lasso) {
    FrameBuilder steps =
        Frame.builder("term double, bc_util double, bc_open_to_buy double, all_util double")
            .add(0, 0, 0, 0);
    Frame probes = steps.add(1, 0, 0, 0).add(0, 1, 0, 0).add(0, 0, 1, 0).add(0, 0, 0, 1).build();
    double[] a = leastSquares.score(probes, Double.NEGATIVE_INFINITY).doubles("pred");
    double[] b = lasso.score(probes, Double.NEGATIVE_INFINITY).doubles("pred");
    FrameBuilder table =
        Frame.builder("feature string, least_squares double, lasso double")
            .add("(intercept)", a[0], b[0]);
    for (int i = 1; i < a.length; i++) {
      table.add(FEATURES[i - 1], a[i] - a[0], b[i] - b[0]);
    }
    return table.build();
  }

  /** 130,772 made-up loans, the same on every run. */
  static Table generated(Spark spark) {
    return spark
        .range(130_772)
        .mutate(
            ifElse(uniform(1).lt(0.3), " 60 months", " 36 months").as("term"),
            round(uniform(2).times(100), 1).as("bc_util"),
            round(pow(uniform(3), 3).times(60_000), 0).as("bc_open_to_buy"),
            round(uniform(4).times(140), 0).as("all_util"))
        .mutate(
            "int_rate",
            round(
                ifElse(col("term").contains("60"), 14, 9.5)
                    .plus(col("all_util").times(0.035))
                    .minus(col("bc_open_to_buy").div(20_000))
                    .plus(uniform(5).times(2)),
                2));
  }

  static Expr uniform(int seed) {
    return call("pmod", call("xxhash64", col("id"), seed), 1_000_000).div(1e6);
  }
}
