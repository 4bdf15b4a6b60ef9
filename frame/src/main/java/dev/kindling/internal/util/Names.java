package dev.kindling.internal.util;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Quotes column names, and words the error for one that does not exist. */
public final class Names {
  private static final int LISTED = 50;

  private Names() {}

  /** The name as one Spark identifier, whatever it holds. */
  public static String backticked(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /**
   * The name among some that is this one or, failing that, differs from it only in case and
   * separators, as {@code dep_delay} does from {@code depDelay}. Null if there is none.
   *
   * @throws IllegalArgumentException if several are equally near
   */
  public static @Nullable String match(String name, List<String> existing) {
    if (existing.contains(name)) {
      return name;
    }
    String wanted = unseparated(name);
    List<String> found =
        existing.stream().filter(other -> unseparated(other).equals(wanted)).toList();
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          "`" + name + "` could mean `" + String.join("` or `", found) + "`. Rename one of them.");
    }
    return found.isEmpty() ? null : found.get(0);
  }

  /** A separator between two digits stays, so that {@code x_1_0} is not {@code x_10}. */
  private static String unseparated(String name) {
    StringBuilder letters = new StringBuilder(name.length());
    boolean separated = false;
    for (int i = 0; i < name.length(); i++) {
      char next = name.charAt(i);
      if ("_.- ".indexOf(next) >= 0) {
        separated = !letters.isEmpty() && Character.isDigit(letters.charAt(letters.length() - 1));
      } else {
        letters.append(separated && Character.isDigit(next) ? "_" : "").append(next);
        separated = false;
      }
    }
    return letters.toString().toLowerCase(Locale.ROOT);
  }

  public static String unknownColumn(String name, List<String> existing) {
    List<String> near = nearMatches(name, existing);
    return "there is no column `"
        + name
        + "`."
        + (near.isEmpty() ? "" : " Did you mean `" + String.join("` or `", near) + "`?")
        + "\n  columns: "
        + list(existing);
  }

  /** The names with commas between them, cut short if there are very many. */
  public static String list(Collection<String> names) {
    String shown = names.stream().limit(LISTED).collect(Collectors.joining(", "));
    if (names.size() > LISTED) {
      return shown + " and " + (names.size() - LISTED) + " more";
    }
    return names.isEmpty() ? "(none)" : shown;
  }

  private static List<String> nearMatches(String name, List<String> existing) {
    String wanted = name.toLowerCase(Locale.ROOT);
    ToIntFunction<String> distance = other -> distance(wanted, other.toLowerCase(Locale.ROOT));
    int allowed = Math.min(wanted.length() - 1, 1 + wanted.length() / 4);
    return existing.stream()
        .filter(other -> distance.applyAsInt(other) <= allowed)
        .sorted(Comparator.comparingInt(distance))
        .limit(3)
        .toList();
  }

  /** Edit distance in which a swap of neighbours counts once. No library may travel with us. */
  private static int distance(String a, String b) {
    if (Math.max(a.length(), b.length()) > 256) {
      return Integer.MAX_VALUE;
    }
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
