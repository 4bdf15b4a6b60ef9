package dev.kindling;

import dev.kindling.internal.session.Session;
import java.util.Map;
import java.util.Optional;

/** The settings of one Spark session. Thread-safe. Databricks' serverless compute allows few. */
public final class Conf {
  private final Session session;

  Conf(Session session) {
    this.session = session;
  }

  /** The value of a setting, if it has one. */
  public Optional<String> get(String key) {
    return session.conf(key);
  }

  /** All settings that have been set, by key. */
  public Map<String, String> all() {
    return session.confs();
  }

  /** Changes a setting for this session. */
  public void set(String key, Object value) {
    session.setConf(key, value.toString());
  }

  /** Gives a setting its default again. */
  public void unset(String key) {
    session.setConf(key, null);
  }
}
