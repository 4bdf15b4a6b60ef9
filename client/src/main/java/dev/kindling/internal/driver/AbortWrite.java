package dev.kindling.internal.driver;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives a write up, unless it was committed. A commit that is under way ends first. */
public record AbortWrite(Destination destination, String ticket)
    implements DriverTask<AbortWrite.Outcome> {
  /** Tickets that had no folder. A cancelled {@link BeginWrite} may still be on its way. */
  private static final Set<String> UNSEEN = ConcurrentHashMap.newKeySet();

  public enum Outcome {
    /** The target is as it was. */
    ABORTED,
    /** The write was over already. */
    OVER,
    /** Its commit stopped halfway, so its folder stays. */
    HALFWAY
  }

  static boolean cameFirst(String ticket) {
    return UNSEEN.remove(ticket);
  }

  @Override
  public Outcome run(SparkDriver driver) throws IOException {
    SparkDriver.Place place = driver.place(destination.path(), destination.options());
    StagingArea area = new StagingArea(place.storage(), place.path());
    return area.exclusively(
        () -> {
          String id = area.find(ticket).orElse(null);
          if (id == null) {
            UNSEEN.add(ticket);
            return Outcome.OVER;
          }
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
