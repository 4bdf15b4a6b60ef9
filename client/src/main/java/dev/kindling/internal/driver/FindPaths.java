package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds what a read needs to know: which paths exist as written, and their partitions' types. */
public record FindPaths(List<String> paths, Map<String, String> options)
    implements DriverTask<FindPaths.Found> {
  /**
   * What was found, for each path in turn.
   *
   * @param partitionNote the note of the first path or of the table that it is part of, or empty
   */
  public record Found(List<Boolean> exist, String partitionNote) implements Serializable {}

  public FindPaths {
    paths = List.copyOf(paths);
    options = Map.copyOf(options);
  }

  @Override
  public Found run(SparkDriver driver) throws IOException {
    List<Boolean> exist = new ArrayList<>();
    for (String path : paths) {
      SparkDriver.Place place = driver.place(path, options);
      exist.add(place.storage().exists(place.path()));
    }
    SparkDriver.Place first = driver.place(paths.get(0), options);
    String folder = first.path();
    while (Folders.name(folder).contains("=")
        && Folders.partitionNote(first.storage(), folder).isEmpty()) {
      folder = Folders.parent(folder);
    }
    return new Found(List.copyOf(exist), Folders.partitionNote(first.storage(), folder));
  }
}
