package dev.kindling.internal.session;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.kindling.FunctionException;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Guards;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.task.Cogroups;
import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.transport.RemoteException;
import dev.kindling.internal.vector.Frames;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a function's failure in a server's error, and words it for the function's author. */
final class FunctionErrors {
  private static final Pattern OLD_JAVA =
      Pattern.compile(
          "dev/kindling/\\S+ has been compiled by a more recent version.* up to (\\d+)\\.");
  private static final Pattern LIBRARY_FRAME =
      Pattern.compile("(java|jdk|sun|dev\\.kindling\\.(frame|udf|internal))\\..*");

  private FunctionErrors() {}

  /**
   * The error as a {@link FunctionException}, if it is one.
   *
   * @param plan what was running
   * @param linesArrived whether the function's last lines have been shown, and so can be left out
   * @param collect runs the query of a replay
   */
  static Optional<KindlingException> find(
      QueryException error,
      @Nullable Plan plan,
      boolean linesArrived,
      Function<Plan, Frame> collect) {
    String text =
        Throwables.getCausalChain(error).stream()
            .map(Throwable::getMessage)
            .collect(Collectors.joining("\n"));
    Matcher old = OLD_JAVA.matcher(text);
    if (old.find()) {
      return Optional.of(
          new FunctionException(
              "Functions need Java 17 or later on the cluster, but it runs Java "
                  + (Integer.parseInt(old.group(1)) - 44)
                  + " (this client runs Java "
                  + Runtime.version().feature()
                  + ")."
                  + "\n  Start the cluster with a JAVA_HOME of 17 or later; on Databricks, choose runtime 16.4 or later."));
    }
    return Failure.find(text)
        .map(failure -> describe(failure, plan, linesArrived ? "" : lastLines(failure), collect));
  }

  private static String lastLines(Failure failure) {
    StringBuilder text = new StringBuilder();
    for (String line : failure.lastLines()) {
      text.append("\n    ").append(ReportLedger.escape(line));
    }
    return text.isEmpty() ? "" : "\n  Its last lines:" + text;
  }

  private static FunctionException describe(
      Failure failure, @Nullable Plan plan, String lastLines, Function<Plan, Frame> collect) {
    Optional<Plan.Run> step =
        Stream.ofNullable(plan)
            .flatMap(Plans::walk)
            .filter(Plan.Run.class::isInstance)
            .map(Plan.Run.class::cast)
            .filter(
                run ->
                    run.job() instanceof Job.OfFunction job
                        && job.code().id().equals(failure.codeId()))
            .findFirst();
    String verb = step.map(Plan.Run::verb).orElse("udf");
    Supplier<List<Frame>> replay =
        step.filter(found -> !failure.where().isEmpty())
            .<Supplier<List<Frame>>>map(found -> () -> replay(found, failure.part(), collect))
            .orElse(null);
    String where = failure.where().isEmpty() ? "" : " (" + failure.where() + ")";
    if (failure.chain().isEmpty()) {
      return new FunctionException(
          verb
              + ": "
              + failure.problem()
              + where
              + ".\n"
              + failure.fix().indent(2).stripTrailing()
              + lastLines,
          null,
          null,
          replay);
    }
    Throwable cause = null;
    for (Failure.Thrown thrown : Lists.reverse(failure.chain())) {
      cause = new RemoteException(thrown.className(), thrown.message(), thrown.frames(), cause);
    }
    Failure.Thrown top = failure.chain().get(0);
    boolean stopped = top.className().equals(Guards.Stop.class.getName());
    // The group belongs on the first line, however many the error's own message has.
    String what = stopped ? top.message() : "the function threw " + cause;
    int lineEnd = what.contains("\n") ? what.indexOf('\n') : what.length();
    StringBuilder message =
        new StringBuilder(verb + ": " + what.substring(0, lineEnd) + where)
            .append(what.substring(lineEnd).stripTrailing().replace("\n", "\n  "));
    // The first frame outside the JDK may be a library's. The last is always the function's own.
    List<StackTraceElement> outside =
        top.frames().stream()
            .filter(frame -> !LIBRARY_FRAME.matcher(frame.getClassName()).matches())
            .toList();
    Stream.concat(outside.stream().limit(1), outside.stream().skip(Math.max(1, outside.size() - 1)))
        .forEach(
            frame ->
                message
                    .append("\n  at ")
                    .append(frame.toString().replaceFirst("lambda\\$[^(]*", "lambda")));
    if (failure.chain().size() > 1) {
      message
          .append("\n  caused by ")
          .append(Throwables.getRootCause(Objects.requireNonNull(cause)));
    }
    hint(failure).ifPresent(hint -> message.append("\n  ").append(hint));
    return new FunctionException(message + lastLines, top.className(), cause, replay);
  }

  private static Optional<String> hint(Failure failure) {
    for (Failure.Thrown thrown : failure.chain()) {
      boolean missing =
          thrown
                  .className()
                  .matches(
                      "java\\.lang\\.(ClassNotFoundException|NoClassDefFoundError|NoSuch(Method|Field)(Error|Exception))")
              && !thrown.message().startsWith("Could not initialize");
      if (missing && thrown.message().matches("(?s)(.*[ '])?java[./].*")) {
        return Optional.of(
            "The cluster runs Java "
                + failure.clusterJava()
                + " and this client Java "
                + Runtime.version().feature()
                + ". Use code and libraries built for Java "
                + failure.clusterJava()
                + ", or upgrade the cluster's.");
      }
      if (missing) {
        return Optional.of(
            "Kindling ships what the bytecode reaches. Add what only reflection finds with Spark.builder().ship(TheClass.class), or ship(pathToJar).");
      }
      if (thrown.message().contains("already loaded in another classloader")) {
        return Optional.of(
            "A JVM loads a native library only once. Put the class that loads it in a jar, and name that in Spark.builder().ship(pathToJar).");
      }
    }
    return Optional.empty();
  }

  private static List<Frame> replay(Plan.Run step, long part, Function<Plan, Frame> collect) {
    Job.OfFunction job = (Job.OfFunction) step.job();
    Job.Replay replay = new Job.Replay(job.name() + ".replay" + part, job.source(), part);
    Frame rows = collect.apply(new Plan.Run(step.input(), "replay", replay));
    return job.shape() == Job.Shape.COGROUP
        ? List.of(Cogroups.left(Frames.unwrap(rows)), Cogroups.right(Frames.unwrap(rows)))
        : List.of(rows);
  }
}
