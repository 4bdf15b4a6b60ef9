package dev.kindling.internal.polyglot;

import dev.kindling.internal.task.Refusal;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An interpreter in a private folder, which cannot outlive this JVM.
 *
 * <p>A shell starts a watcher and then becomes the interpreter. The watcher waits on a pipe that
 * only this JVM holds, and that the system closes however the JVM ends. It then kills the
 * interpreter and its process group, and removes the folder. Where there is no shell, an
 * interpreter ends when it next reads from its closed socket.
 */
final class ChildProcess implements AutoCloseable {
  /** The status with which a worker ends when it fails in the middle of reading a table. */
  private static final int UNREAD_STATUS = 113;

  private static final String SHELL = "/bin/sh";
  private static final String WATCHED =
      """
      folder=$1 group=$2; shift 2; exec 3<&0 </dev/null
      (trap '' HUP INT TERM; cd /; read -r _ <&3; kill -9 $$; rm -rf "$folder"; $group && kill -9 0) >/dev/null 2>&1 &
      exec "$@" 3<&-""";

  private final Process process;
  private final Path folder;

  private ChildProcess(Process process, Path folder) {
    this.process = process;
    this.folder = folder;
  }

  /** A folder that only this user can read. The process that is started in it removes it. */
  static Path newFolder() throws IOException {
    return Files.createTempDirectory("kindling-worker-").toRealPath();
  }

  /** Runs the first of some resources, with the subfolder {@code script} as its working folder. */
  static ChildProcess start(
      Language language,
      List<String> interpreter,
      Path folder,
      List<String> resources,
      List<String> arguments,
      Map<String, String> variables)
      throws IOException {
    List<String> command = new ArrayList<>();
    if (new File(SHELL).canExecute()) {
      Optional<String> setsid = onPath("setsid");
      setsid.ifPresent(command::add);
      command.addAll(
          List.of(
              SHELL,
              "-c",
              WATCHED,
              "kindling-watcher",
              folder.toString(),
              Boolean.toString(setsid.isPresent())));
    }
    command.addAll(interpreter);
    List<String> copies = new ArrayList<>();
    for (String resource : resources) {
      Path copy =
          Folders.placeIn(folder, "kindling" + resource.substring(resource.lastIndexOf('/')));
      try (InputStream in =
          Objects.requireNonNull(ChildProcess.class.getResourceAsStream(resource), resource)) {
        Files.copy(in, copy);
      }
      copies.add(copy.toString());
    }
    command.add(copies.get(0));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(Files.createDirectories(folder.resolve("script")).toFile())
            .redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.putAll(variables);
    // Each task slot has a worker, so a library that takes every core would crowd out the others.
    environment.putIfAbsent("OMP_NUM_THREADS", "1");
    environment.putIfAbsent("OPENBLAS_NUM_THREADS", environment.get("OMP_NUM_THREADS"));
    // By default glibc gives each large array back to the system, and pays for its pages anew.
    environment.putIfAbsent("MALLOC_MMAP_THRESHOLD_", Integer.toString(32 << 20));
    environment.putIfAbsent("MALLOC_TRIM_THRESHOLD_", Integer.toString(128 << 20));
    if (language == Language.R) {
      environment.put("TMPDIR", folder.toString());
      // With its own 350,000 cells, R spends a tenth of a quick function's time collecting garbage.
      environment.putIfAbsent("R_NSIZE", "2000k");
    } else {
      environment.putAll(
          Map.of(
              "PYTHONUNBUFFERED",
              "1",
              "PYTHONUTF8",
              "1",
              "PYTHONIOENCODING",
              "utf-8:backslashreplace"));
    }
    return new ChildProcess(builder.start(), folder);
  }

  /**
   * The interpreter's command on this machine, beginning with a full path.
   *
   * @throws Refusal if there is no such program
   */
  static List<String> locate(Language language, List<String> given, String machine) {
    String variable =
        language.variables.stream()
            .filter(name -> !System.getenv().getOrDefault(name, "").isBlank())
            .findFirst()
            .orElse("");
    List<String> command =
        given.isEmpty() && !variable.isEmpty() ? List.of(System.getenv(variable)) : given;
    if (command.size() == 1 && onPath(command.get(0)).isEmpty()) {
      command = List.of(command.get(0).strip().split("\\s+", -1));
    }
    List<String> programs = command.isEmpty() ? language.programs : command.subList(0, 1);
    for (String program : programs) {
      Optional<String> found = onPath(program);
      if (found.isPresent()) {
        return Stream.concat(found.stream(), command.stream().skip(1)).toList();
      }
    }
    throw Refusal.ofQuery(
        language.title
            + " was not found on "
            + machine
            + ": there is no program `"
            + String.join("` or `", programs)
            + "`"
            + (given.isEmpty() && !variable.isEmpty() ? ", which " + variable + " names" : "")
            + (programs.get(0).contains("/") ? "" : " on the PATH"),
        "Install "
            + (language == Language.R ? "R 4.0 or later" : "Python with pandas and pyarrow")
            + " there, or give its path in interpreter(...), --interpreter or the variable "
            + language.variables.get(0)
            + ".");
  }

  private static Optional<String> onPath(String program) {
    Stream<File> places =
        new File(program).getParent() != null
            ? Stream.of(new File(program))
            : Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", "/usr/bin:/bin"))
                .map(place -> new File(place, program));
    return places
        .flatMap(file -> Stream.of(file, new File(file + ".exe")))
        .filter(file -> file.isFile() && file.canExecute())
        .map(File::getAbsolutePath)
        .findFirst();
  }

  /** What it prints, on either stream. */
  InputStream output() {
    return process.getInputStream();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  boolean awaitEnd(Duration limit) throws InterruptedException {
    return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** How it ended, as the rest of a sentence that begins with its language. */
  String ending(Language language) {
    if (process.isAlive()) {
      return "closed its connection to Kindling";
    }
    int status = process.exitValue();
    return switch (status) {
      case UNREAD_STATUS -> "could not read its input, most likely because it ran out of memory";
      case 128 + 9 ->
          "was killed (signal 9), which most often means that the machine ran out of memory";
      case 128 + 11 -> "crashed with a segmentation fault (signal 11)";
      case 128 + 6 -> "aborted (signal 6)";
      default ->
          status > 128 && status < 160
              ? "was ended by signal " + (status - 128)
              : "exited with status "
                  + status
                  + ", as "
                  + (language == Language.R ? "quit()" : "os._exit()")
                  + " does";
    };
  }

  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    // The watcher is among them, and must live to kill those that have lost their parent.
    descendants.stream().filter(child -> !isWatcher(child)).forEach(ProcessHandle::destroyForcibly);
    Folders.delete(folder);
  }

  private static boolean isWatcher(ProcessHandle child) {
    return child
        .info()
        .arguments()
        .filter(words -> Arrays.asList(words).contains("kindling-watcher"))
        .isPresent();
  }
}
