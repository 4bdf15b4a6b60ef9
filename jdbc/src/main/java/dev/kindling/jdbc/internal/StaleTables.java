package dev.kindling.jdbc.internal;

import dev.kindling.QueryException;
import dev.kindling.Spark;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells a driver's connections which tables the others have written. A Spark session remembers the
 * files of each table that it has read, so in a pool one connection would miss another's rows.
 * Thread-safe.
 */
public final class StaleTables {
  private final Set<Member> members = Collections.newSetFromMap(new WeakHashMap<>());

  synchronized Member join(String server) {
    Member member = new Member(server);
    members.add(member);
    return member;
  }

  /** One connection's part in this. */
  final class Member {
    private final String server;
    private final Set<List<String>> stale = ConcurrentHashMap.newKeySet();

    private Member(String server) {
      this.server = server;
    }

    @SuppressWarnings("ReferenceEquality") // A member is equal only to itself.
    private List<Member> others() {
      synchronized (StaleTables.this) {
        return members.stream()
            .filter(other -> other != this && other.server.equals(server))
            .toList();
      }
    }

    boolean isAlone() {
      return others().isEmpty();
    }

    void wrote(List<String> table) {
      others().forEach(other -> other.stale.add(table));
    }

    /** Has the session forget what it knows of the tables that others have written. */
    void refresh(Spark spark) {
      for (List<String> table : List.copyOf(stale)) {
        stale.remove(table);
        try {
          spark.sql("REFRESH TABLE " + SqlNames.qualified(table));
        } catch (QueryException | IllegalArgumentException gone) {
          // A table that has been dropped needs no refreshing.
        } catch (RuntimeException e) {
          stale.add(table);
          throw e;
        }
      }
    }

    void leave() {
      synchronized (StaleTables.this) {
        members.remove(this);
      }
    }
  }
}
