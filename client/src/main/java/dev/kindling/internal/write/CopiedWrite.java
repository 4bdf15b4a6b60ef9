package dev.kindling.internal.write;

import dev.kindling.frame.Frame;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.util.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * For a target that Spark would damage if the rows failed halfway. They first go to a {@link
 * SafetyCopy}, and the target is written from that.
 */
final class CopiedWrite {
  /**
   * What the second step makes, in place of what was there.
   *
   * @param folder where its files are, if it has any
   * @param managed whether the catalog made that folder, so that it holds only the target
   * @param options null if the target has its own, which have worked before
   */
  record Replacement(
      String format,
      @Nullable String folder,
      boolean managed,
      List<String> partitioning,
      @Nullable Map<String, String> options) {
    /** The folder, if the user chose it. */
    @Nullable String ownFolder() {
      return managed ? null : folder;
    }

    /** The copy itself shows that plain Parquet takes the rows. */
    boolean needsTrial() {
      return options != null
          && !(format.equals("parquet") && partitioning.isEmpty() && options.isEmpty());
    }
  }

  private CopiedWrite() {}

  /** For a write that removes nothing, so that the copy need not outlast a failure. */
  static OptionalLong adding(WriteRun run, StoredColumns columns, Consumer<Action.Rows> write) {
    SafetyCopy copy = new SafetyCopy(run, columns);
    long count = copy.fill();
    run.targetMayChange("");
    return run.finallyTidy(
        () -> {
          write.accept(copy.rows());
          return OptionalLong.of(count);
        },
        copy::drop);
  }

  /** The copy stays if the second step fails, so the old rows or the new are whole at all times. */
  static OptionalLong replacing(
      WriteRun run, StoredColumns columns, Replacement target, Consumer<Action.Rows> write) {
    SafetyCopy copy = new SafetyCopy(run, columns);
    Optional<Frame> before = digest(run, copy, target);
    long count = copy.fill();
    Optional<Frame> after =
        run.tidyOnFailure(
            () -> {
              prepare(run, copy, target);
              return digest(run, copy, target);
            },
            copy::drop);
    if (!after.equals(before)) {
      run.tidy(copy::drop);
      throw new IllegalArgumentException(
          "its rows may come from the target, which another write has changed meanwhile, and that change would be lost. Nothing was written.\n  Run it again.");
    }
    run.targetMayChange(advice(run, copy, target));
    write.accept(copy.rows());
    run.tidy(copy::drop);
    return OptionalLong.of(count);
  }

  /** The state of the target's files, if the rows may come from them. */
  private static Optional<Frame> digest(WriteRun run, SafetyCopy copy, Replacement target) {
    String folder = target.folder();
    return folder == null || !copy.mayReadFiles()
        ? Optional.empty()
        : new FolderProbe(run.session, folder, run.request.options()).digest();
  }

  /** Finds, while the old rows are still there, what would make the second step fail. */
  private static void prepare(WriteRun run, SafetyCopy copy, Replacement target) {
    String folder = target.ownFolder();
    Map<String, String> options = target.needsTrial() ? target.options() : null;
    String location = folder == null && options == null ? null : copy.folder();
    if (location == null) {
      return;
    }
    if (folder != null && FolderGuards.isInside(location, folder)) {
      throw new IllegalArgumentException(
          "the current schema keeps its tables inside %s, so a safety copy would be deleted with it. Nothing was written.\n  Choose another schema, with USE."
              .formatted(run.target()));
    }
    if (options != null) {
      tryOneRow(run, copy, target, options, location + "/_trial");
    }
  }

  private static void tryOneRow(
      WriteRun run,
      SafetyCopy copy,
      Replacement target,
      Map<String, String> options,
      String folder) {
    Action.Rows all = copy.rows();
    OptionalLong unused =
        run.write(
            new Action.Write(
                new Action.Rows(new Plan.Limit(all.plan(), 1), all.width(), all.columns()),
                Action.Method.SAVE_NEW,
                target.format(),
                null,
                folder,
                FormatOptions.without(options, "path"),
                target.partitioning(),
                false));
  }

  private static String advice(WriteRun run, SafetyCopy copy, Replacement target) {
    return "%s may be incomplete or gone. All the new rows are in the table %s of the current schema:\n    %s\n  Overwrite it again with that query's rows, as %s%s%s, then drop the copy."
        .formatted(
            run.target(),
            copy.name(),
            copy.recovery(),
            target.format(),
            target.partitioning().isEmpty()
                ? ""
                : " partitioned by " + Names.list(target.partitioning()),
            target.ownFolder() == null ? "" : " in " + target.ownFolder());
  }
}
