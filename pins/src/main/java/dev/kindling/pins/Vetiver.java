package dev.kindling.pins;

import dev.kindling.internal.http.Addresses;
import dev.kindling.internal.scoring.ApiSettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Functions that score a table with a model from R's or Python's vetiver.
 *
 * <pre>{@code
 * loans.apply(Vetiver.model(Board.connect(), "ana/rates")).write().table("scored");
 * }</pre>
 */
public final class Vetiver {
  private Vetiver() {}

  /**
   * The current version of a pinned model, which is fetched now and runs on the executors. An
   * {@code rds} pin needs R there, and a {@code joblib} pin Python. Loading a model runs its code,
   * so use only one whose author you trust.
   */
  public static VetiverModel model(Board board, String name) {
    return model(board, name, null);
  }

  /** As {@link #model(Board, String)}, for a version, or for null the current one. */
  public static VetiverModel model(Board board, String name, @Nullable String version) {
    return Board.run("model", () -> ModelPins.load(board.find(name, version)));
  }

  /**
   * A running API, which the executors must be able to reach.
   *
   * @param uri such as {@code https://host/rates/predict}; one that ends with a slash, or has no
   *     path, gets {@code predict} added
   */
  public static VetiverEndpoint endpoint(URI uri) {
    String path = Addresses.requireWeb("endpoint", uri).getPath();
    URI predict = uri;
    if (path.isEmpty() || path.endsWith("/")) {
      String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
      predict = Addresses.asFolder(uri).resolve("predict" + query);
    }
    return new VetiverEndpoint(
        new ApiSettings(predict, 1000, 4, 6, Duration.ofMinutes(2), List.of()));
  }
}
