package dev.kindling.internal.driver;

import java.io.IOException;

/** Gives a write up, unless it was committed. A commit that is under way ends first. */
public record AbortWrite(Destination destination, String id)
    implements DriverTask<AbortWrite.Outcome> {
  public enum Outcome {
    /** The target is as it was. */
    ABORTED,
    /** The write was over already. */
    OVER,
    /** Its commit stopped halfway, so its folder stays. */
    HALFWAY
  }

  @Override
  public Outcome run(SparkDriver driver) throws IOException {
    SparkDriver.Place place = driver.place(destination.path(), destination.options());
    StagingArea area = new StagingArea(place.storage(), place.path());
    return area.exclusively(
        () -> {
          if (area.hasJournal(id)) {
            return Outcome.HALFWAY;
          }
          Outcome outcome = area.isOpen(id) ? Outcome.ABORTED : Outcome.OVER;
          area.close(id);
          destination.tidy(driver, area);
          return outcome;
        });
  }
}
