package dev.kindling.internal.driver;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The lists of a target's files that a session holds. Spark makes one when it first resolves a
 * table or path, and keeps it in views and caches. A stale one hides rows, and an overwrite that
 * reads through it would delete them.
 */
record FileLists(SparkDriver driver, SparkDriver.Place target) {
  /** Brings the session's views of the target up to date. */
  void refreshViews() throws IOException {
    ScalaObject catalog = driver.catalog();
    List<ScalaObject> views = new ArrayList<>();
    for (String name : catalog.call("getTempViewNames").texts()) {
      views.addAll(catalog.call("getRawTempView", name).items());
    }
    ScalaObject global = catalog.call("globalTempViewManager");
    for (String name : global.call("listViewNames", "*").texts()) {
      views.addAll(global.call("get", name).items());
    }
    for (ScalaObject view : views) {
      // A view made by SQL keeps only its text.
      for (ScalaObject plan : view.call("plan").items()) {
        for (ScalaObject list : in(plan)) {
          list.call("refresh");
        }
      }
    }
  }

  /** Drops the cached rows, in any session, that came from the target. */
  void refreshCaches() throws IOException {
    driver.refresh("refreshByPath", target.asGiven());
    if (!target.path().equals(target.asGiven())) {
      driver.refresh("refreshByPath", target.path());
    }
  }

  boolean areReadBy(String view) throws IOException {
    return !in(driver.planOf(view)).isEmpty();
  }

  /** The lists in a plan that hold files of the target. */
  private List<ScalaObject> in(ScalaObject plan) throws IOException {
    List<ScalaObject> leaves = new ArrayList<>(plan.call("collectLeaves").items());
    for (ScalaObject subquery : plan.call("subqueriesAll").items()) {
      leaves.addAll(subquery.call("collectLeaves").items());
    }
    List<ScalaObject> lists = new ArrayList<>();
    for (ScalaObject leaf : leaves) {
      if (leaf.is("LogicalRelation") && leaf.call("relation").is("HadoopFsRelation")) {
        ScalaObject list = leaf.call("relation").call("location");
        if (list.call("rootPaths").texts().stream().anyMatch(this::overlaps)) {
          lists.add(list);
        }
      }
    }
    return lists;
  }

  private boolean overlaps(String root) {
    String folder = Folders.child(root, "");
    for (String path : List.of(target.path(), target.asGiven())) {
      String own = Folders.child(path, "");
      if (own.startsWith(folder) || folder.startsWith(own)) {
        return true;
      }
    }
    return false;
  }
}
