package dev.kindling.local.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.local.launch.JavaCommand;
import dev.kindling.local.launch.MavenJars;
import dev.kindling.local.launch.Signals;
import dev.kindling.local.launch.UserFolders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A Spark Connect server's process and folder. */
public final class Server implements AutoCloseable {
  private static final Duration START_TIME = Duration.ofMinutes(3);
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");

  private final Process process;
  private final Path folder;
  private final String token;
  private final Optional<ClassArchive> archive;
  private int port;

  private Server(Process process, Path folder, String token, Optional<ClassArchive> archive) {
    this.archive = archive;
    this.process = process;
    this.folder = folder;
    this.token = token;
  }

  /** A server that is {@code detached} outlives this JVM. */
  public static Server start(ServerSettings settings, boolean detached) {
    if (settings.isSpark3() && !settings.allowUnprotected) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "Spark "
              + settings.version()
              + " would listen on every network interface and check no token.\n  Use 4.0 or later; for a test on a closed network, call allowUnprotected().");
    }
    List<Path> jars = jars(settings);
    Server server = null;
    try {
      if (settings.warehouse != null) {
        settings.warehouse.open(settings.delta);
      }
      server = launch(settings, jars, Files.createTempDirectory("kindling-spark-"), detached);
      server.awaitPort();
      return server;
    } catch (IOException e) {
      throw new ConnectionException(
          Reason.COMPUTE, "The local Spark could not be started: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException(
          "Starting the local Spark was cancelled: its thread was interrupted.");
    } finally {
      if (server != null && server.port == 0) {
        server.close();
      }
    }
  }

  private static List<Path> jars(ServerSettings settings) {
    try {
      return MavenJars.resolve("Spark " + settings.version(), settings.artifacts(), List.of());
    } catch (ConnectionException e) {
      if (settings.warehouse == null || !String.valueOf(e.getMessage()).contains("hive")) {
        throw e;
      }
      throw new ConnectionException(
          e.reason(),
          e.getMessage() + "\n  Only the lasting warehouse needs Hive: --temporary does without.",
          e.getCause());
    }
  }

  private static Server launch(
      ServerSettings settings, List<Path> jars, Path folder, boolean detached) throws IOException {
    String token = secret();
    Properties conf = conf(settings, folder);
    try (OutputStream out = Files.newOutputStream(folder.resolve(ServerMain.CONF))) {
      conf.store(out, null);
    }
    Files.writeString(
        folder.resolve("log4j2.properties"),
        """
        rootLogger.level = warn
        rootLogger.appenderRef.out.ref = out
        appender.out.type = Console
        appender.out.name = out
        appender.out.layout.type = PatternLayout
        appender.out.layout.pattern = %d %p %c{1}: %m%n%ex
        """);
    // Each set of the user's own dependencies would need a large archive to itself.
    Optional<ClassArchive> archive =
        settings.dependencies.isEmpty()
            ? Optional.of(
                new ClassArchive(
                    UserFolders.cache().resolve("spark-classes"), settings.javaHome, jars))
            : Optional.empty();
    List<String> options = new ArrayList<>();
    archive.ifPresent(classes -> options.add(classes.option(folder)));
    options.addAll(javaArguments(settings, jars, folder, detached));
    Path arguments = Files.write(folder.resolve("java.args"), JavaCommand.argumentFile(options));
    ProcessBuilder command =
        new ProcessBuilder(settings.javaHome.resolve("bin/java").toString(), "@" + arguments)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("server.log").toFile());

    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(name -> name.matches("(SPARK|DATABRICKS)_.*|HADOOP_CONF_DIR"));
    environment.putAll(
        Map.of(
            "SPARK_CONNECT_AUTHENTICATE_TOKEN",
            token,
            "SPARK_LOCAL_IP",
            "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME",
            "127.0.0.1",
            "JAVA_HOME",
            settings.javaHome.toString()));
    // In the C locale, Java cannot name a file outside ASCII, such as a partition's folder.
    if ("ANSI_X3.4-1968".equals(System.getProperty("native.encoding"))) {
      environment.put("LC_ALL", "C.UTF-8");
    }
    if (conf.getProperty("spark.master").startsWith("local-cluster")) {
      environment.putAll(
          Map.of(
              "SPARK_HOME",
              sparkHome(folder, jars).toString(),
              "SPARK_SCALA_VERSION",
              settings.scalaVersion()));
    }
    return new Server(command.start(), folder, token, archive);
  }

  private static String secret() {
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  private static Properties conf(ServerSettings settings, Path folder) {
    Properties conf = new Properties();
    conf.putAll(
        Map.of(
            "spark.master", "local[4]",
            "spark.app.name", "kindling",
            "spark.ui.enabled", "false",
            "spark.driver.host", "127.0.0.1",
            "spark.driver.bindAddress", "127.0.0.1",
            "spark.connect.grpc.binding.address", "127.0.0.1",
            "spark.connect.grpc.binding.port", "0",
            "spark.local.dir", folder.resolve("scratch").toString(),
            "spark.sql.warehouse.dir", folder.resolve("warehouse").toUri().toString(),
            "spark.sql.shuffle.partitions", "4"));
    // Spark's own ports run code for whoever connects, so other users of this machine need a secret
    // too.
    conf.putAll(Map.of("spark.authenticate", "true", "spark.authenticate.secret", secret()));
    if (settings.warehouse != null) {
      conf.putAll(settings.warehouse.properties(folder.resolve("scratch")));
    }
    conf.putAll(settings.sparkConf());
    return conf;
  }

  private static List<String> javaArguments(
      ServerSettings settings, List<Path> jars, Path folder, boolean detached) throws IOException {
    ClassFiles.copy(
        List.of(ServerMain.class, MetastoreDriver.class, Signals.class), folder.resolve("main"));
    List<String> arguments =
        new ArrayList<>(
            OPENED.stream().map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED").toList());
    // Spark's own launcher reads this setting, and here that is our job.
    arguments.addAll(
        Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToList(settings.conf.getOrDefault("spark.driver.extraJavaOptions", "")));
    arguments.addAll(
        List.of(
            "-Xmx" + settings.memory,
            "-Xss4m",
            "--enable-native-access=ALL-UNNAMED",
            "-Dsun.misc.unsafe.memory.access=allow",
            "-Dio.netty.tryReflectionSetAccessible=true",
            "-Dio.netty.noUnsafe=false",
            "-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("scratch")),
            "-XX:ErrorFile=" + folder.resolve("crash.log"),
            "-Dlog4j2.configurationFile=" + folder.resolve("log4j2.properties").toUri(),
            "-cp",
            JavaCommand.classPath(
                Stream.concat(jars.stream(), Stream.of(folder.resolve("main"))).toList()),
            ServerMain.class.getName(),
            folder.toString(),
            Boolean.toString(detached)));
    return arguments;
  }

  /** Separate executors are started from a Spark home, of which this is the least that serves. */
  private static Path sparkHome(Path folder, List<Path> jars) throws IOException {
    Path links = Files.createDirectories(folder.resolve("home/jars"));
    for (int i = 0; i < jars.size(); i++) {
      Files.createSymbolicLink(links.resolve(i + "-" + jars.get(i).getFileName()), jars.get(i));
    }
    return Objects.requireNonNull(Files.createFile(links.resolveSibling("RELEASE")).getParent());
  }

  private void awaitPort() throws IOException, InterruptedException {
    Path file = folder.resolve(ServerMain.PORT);
    Stopwatch waited = Stopwatch.createStarted();
    while (!Files.exists(file)) {
      if (process.waitFor(25, TimeUnit.MILLISECONDS)
          || waited.elapsed().compareTo(START_TIME) > 0) {
        List<String> log =
            new String(Files.readAllBytes(log()), UTF_8)
                .lines()
                .filter(line -> !line.startsWith("\t") && !line.startsWith("WARNING"))
                .toList();
        throw new IOException(
            (process.isAlive()
                    ? "it did not listen within " + START_TIME.toMinutes() + " minutes"
                    : "it exited with code " + process.exitValue())
                + ". Its log ends:\n  "
                + String.join("\n  ", log.subList(Math.max(0, log.size() - 6), log.size())));
      }
    }
    port = Integer.parseInt(Files.readString(file));
  }

  public String url() {
    return "sc://127.0.0.1:" + port + "/;token=" + token;
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  public Path folder() {
    return folder;
  }

  public Path log() {
    return folder.resolve("server.log");
  }

  @Override
  public void close() {
    archive.ifPresent(classes -> classes.makeFrom(folder));
    stop(process(), folder);
  }

  /** Ends a server at once. A warehouse is kept so that it survives this as it does a crash. */
  public static void stop(ProcessHandle process, Path folder) {
    List<ProcessHandle> all = Stream.concat(Stream.of(process), process.descendants()).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
    ServerMain.delete(folder.toFile());
  }
}
