package dev.kindling.internal.driver;

import java.io.IOException;

/** Says what a path holds, once any commit that a crash cut short is undone. */
public record InspectFolder(Destination destination, WriteMode mode)
    implements DriverTask<FolderFacts> {
  @Override
  public FolderFacts run(SparkDriver driver) throws IOException {
    SparkDriver.Place place = driver.place(destination.path(), destination.options());
    StagingArea area = new StagingArea(place.storage(), place.path());
    if (!area.exists()) {
      return FolderFacts.of(place.storage(), place.path());
    }
    return area.exclusively(
        () -> {
          area.recover(mode == WriteMode.OVERWRITE);
          destination.tidy(driver, area);
          return FolderFacts.of(place.storage(), place.path());
        });
  }
}
