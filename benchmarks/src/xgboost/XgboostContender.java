package dev.kindling.benchmarks;

import static dev.kindling.Functions.col;

import dev.kindling.Spark;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.udf.PerExecutor;
import dev.kindling.udf.ShippedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;

/** Scores loans with XGBoost4J. {@link ModelRace} compiles this, so no build needs the library. */
public final class XgboostContender {
  private XgboostContender() {}

  /** See {@link Contender}. The arguments are the model's file and the query. */
  public static void main(String[] arguments) throws IOException {
    Spark spark = Spark.connect();
    ShippedFile file = spark.shipFile(Path.of(arguments[0]));
    PerExecutor<Booster> model = PerExecutor.of(() -> load(file.path()));
    Contender.serve(
        () ->
            KindlingContender.total(
                spark
                    .sql(arguments[1])
                    .apply("id long, risk float", loans -> score(model.get(), loans))
                    .mutate("x", col("id").times(col("risk").cast("double")))));
  }

  private static Booster load(Path file) throws XGBoostError {
    Booster model = XGBoost.loadModel(file.toString());
    model.setParam("nthread", 1);
    return model;
  }

  private static Frame score(Booster model, Frame loans) throws XGBoostError {
    List<String> features = loans.drop("id").columnNames();
    int width = features.size();
    double[][] rows = loans.matrix(features);
    float[] values = new float[rows.length * width];
    for (int row = 0; row < rows.length; row++) {
      for (int i = 0; i < width; i++) {
        values[row * width + i] = (float) rows[row][i];
      }
    }
    float[][] predicted = model.inplace_predict(values, rows.length, width, Float.NaN);
    float[] risks = new float[rows.length];
    for (int row = 0; row < risks.length; row++) {
      risks[row] = predicted[row][0];
    }
    return Frame.of(loans.column("id"), Column.ofFloats("risk", risks));
  }
}
