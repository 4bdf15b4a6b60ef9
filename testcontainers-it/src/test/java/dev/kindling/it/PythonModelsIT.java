package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import dev.kindling.it.support.Models;
import dev.kindling.pins.Board;
import dev.kindling.pins.Vetiver;
import dev.kindling.pins.VetiverModel;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The model's own methods are the oracle. */
@Tag("soak")
class PythonModelsIT {
  @TempDir Path folder;

  private VetiverModel model() {
    return Vetiver.model(Board.folder(folder), "m");
  }

  @Test
  void aPipelineGetsItsColumnsByNameAndGivesAColumnForEachClass() throws Exception {
    Frame expected =
        Models.pinInPython(
            Board.folder(folder),
            "m",
            "{\"size\": 1.0, \"kind\": \"a\"}",
            """
            import pandas as pd
            from sklearn.compose import make_column_transformer
            from sklearn.impute import SimpleImputer
            from sklearn.linear_model import LogisticRegression
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import OneHotEncoder

            x = pd.DataFrame({"size": pd.array([1, 2, None, 8, 9], "Int64"), "kind": list("abab" "a")})
            steps = make_column_transformer((SimpleImputer(), ["size"]), (OneHotEncoder(), ["kind"]))
            model = make_pipeline(steps, LogisticRegression()).fit(x, ["no", "no", "yes", "yes", "yes"])
            rows = x[["kind", "size"]].assign(id=range(5))
            rows[["predict_proba_no", "predict_proba_yes"]] = model.predict_proba(x)
            """);
    assertThat(model().type("prob").apply(expected.select("kind", "size", "id")))
        .isEqualTo(expected);
  }

  @Test
  void aNullIsTheMissingValueThatTheModelSawInTraining() throws Exception {
    Frame expected =
        Models.pinInPython(
            Board.folder(folder),
            "m",
            "{\"none\": \"a\", \"nan\": \"a\", \"flag\": true}",
            """
            import numpy as np, pandas as pd
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import OneHotEncoder
            from sklearn.tree import DecisionTreeRegressor

            cells = [(a, b, c) for a in ("a", "b", None) for b in ("a", "b", np.nan) for c in (True, False, None)]
            x = pd.DataFrame(cells, columns=["none", "nan", "flag"], dtype=object)
            model = make_pipeline(OneHotEncoder(), DecisionTreeRegressor(random_state=1)).fit(x, np.arange(27.0))
            rows = x.assign(predict=model.predict(x))
            """);
    assertThat(model().apply(expected.drop("predict"))).isEqualTo(expected);
    assertThat(model().apply(expected.head(2).drop("predict"))).isEqualTo(expected.head(2));
  }
}
