package dev.kindling.internal.driver;

import java.io.IOException;

/** Makes the session look a table up afresh. Unlike REFRESH TABLE, this keeps what is cached. */
public record ForgetTable(Destination.TableName table) implements DriverTask<Boolean> {
  @Override
  public Boolean run(SparkDriver driver) throws IOException {
    new CatalogEntry(driver, table).forget();
    return true;
  }
}
