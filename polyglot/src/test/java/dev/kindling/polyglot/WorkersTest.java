package dev.kindling.polyglot;

import static dev.kindling.polyglot.Calls.ONE;
import static dev.kindling.polyglot.Calls.python;
import static dev.kindling.polyglot.Calls.r;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kindling.frame.Frame;
import dev.kindling.testing.Installed;
import dev.kindling.testing.Processes;
import dev.kindling.udf.BatchFunction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When workers start and end. */
class WorkersTest {
  /** It writes its own process id and a child's, and never returns. */
  private static final String SPINS =
      "function(x, ids) { cat(Sys.getpid(), system('sleep 600 >/dev/null & echo $!', intern = TRUE), '\\n', file = ids); repeat {} }";

  @TempDir Path folder;

  @Test
  void equalFunctionsShareAWorker() throws Exception {
    assertThat(r("function(x) Sys.getpid()").apply(ONE))
        .isEqualTo(r("function(x) Sys.getpid()").apply(ONE));
  }

  @Test
  void aWorkerThatDiedWhileIdleIsReplaced() throws Exception {
    RFunction id = r("function(x) Sys.getpid() + 0L");
    ProcessHandle first = ProcessHandle.of(id.apply(ONE).longs("x")[0]).orElseThrow();
    first.destroyForcibly();
    Processes.await("it is gone", () -> !first.isAlive());
    assertThat(id.apply(ONE).longs("x")[0]).isNotEqualTo(first.pid());
  }

  @Test
  void workersThatRunAtOnceDrawOtherNumbers() throws Exception {
    for (BatchFunction draw :
        List.of(r("function(x) runif(1)"), python("lambda df: np.random.rand()"))) {
      try (Stream<Frame> first = draw.apply(Stream.of(ONE));
          Stream<Frame> second = draw.apply(Stream.of(ONE))) {
        assertThat(first.toList()).isNotEqualTo(second.toList());
      }
    }
  }

  @Test
  void aSeedGivesRsOwnNumbers() throws Exception {
    assertThat(r("function(x) { set.seed(1); runif(1) }").apply(ONE).doubles("x")[0])
        .isCloseTo(0.2655086631, within(1e-9));
  }

  @Test
  void anInterruptKillsTheWorkerAndItsChildren() throws Exception {
    Path ids = folder.resolve("ids");
    RFunction spins = r(SPINS).with("ids", ids.toString());
    FutureTask<Frame> call = new FutureTask<>(() -> spins.apply(ONE));
    Thread caller = new Thread(call);
    caller.start();
    List<Long> running = Processes.awaitIds(ids);
    caller.interrupt();
    assertThatThrownBy(call::get).hasCauseInstanceOf(InterruptedException.class);
    Processes.awaitEnd(running.get(0));
    if (Files.exists(Path.of("/usr/bin/setsid"))) {
      Processes.awaitEnd(running.get(1));
    } else {
      ProcessHandle.of(running.get(1)).ifPresent(ProcessHandle::destroy);
    }
  }

  /** Takes the interpreter, and the file for the ids. */
  public static void main(String[] arguments) throws Exception {
    RFunction.of(SPINS).interpreter(arguments[0]).with("ids", arguments[1]).apply(ONE);
  }

  @Test
  void aBusyWorkerAndItsFilesEndWithAJvmThatIsKilled() throws Exception {
    Path ids = folder.resolve("ids");
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                WorkersTest.class.getName(),
                Installed.r(),
                ids.toString())
            .start();
    List<Long> running;
    try {
      running = Processes.awaitIds(ids);
    } finally {
      jvm.destroyForcibly();
    }
    Processes.awaitEnd(running.get(0));
    Processes.await("its folder is gone", () -> temporary.toFile().list().length == 0);
    ProcessHandle.of(running.get(1)).ifPresent(ProcessHandle::destroy);
  }
}
