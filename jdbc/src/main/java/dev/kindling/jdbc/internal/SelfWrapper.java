package dev.kindling.jdbc.internal;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing but itself. */
public interface SelfWrapper extends Wrapper {
  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    if (type == null || !type.isInstance(this)) {
      throw SqlErrors.badArgument(
          "unwrap", "a " + getClass().getSimpleName() + " holds no " + type + ".");
    }
    return type.cast(this);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type != null && type.isInstance(this);
  }
}
