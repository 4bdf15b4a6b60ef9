package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell, the progress bar and Ctrl-C, in a real terminal: a tmux server of this test's own. */
@Tag("slow")
class TerminalIT extends SparkTest {
  private static final String PROMPT = "\nkindling>\\s*\\z";

  @TempDir Path folder;
  private ProcessHandle shell;

  private Shell.Exit tmux(String... arguments) throws Exception {
    return Shell.of(
            Stream.concat(
                    Stream.of(
                        "tmux", "-u", "-f", "/dev/null", "-S", folder.resolve("socket").toString()),
                    Stream.of(arguments))
                .toArray())
        .env("JAVA_TOOL_OPTIONS", "-Djava.util.prefs.userRoot=" + folder)
        .run();
  }

  @BeforeEach
  void open() throws Exception {
    Servers.local();
    assumeTrue(Shell.of("sh", "-c", "command -v tmux").run().code() == 0, "needs tmux");
    String pid =
        tmux(
                "new-session",
                "-d",
                "-P",
                "-F",
                "#{pane_pid}",
                "-x",
                "200",
                "-y",
                "150",
                "exec bash --norc")
            .ok();
    shell = ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
  }

  /**
   * JShell saves its preferences in the folder as it ends, which must be before that is removed.
   */
  @AfterEach
  void close() throws Exception {
    if (shell == null) {
      return;
    }
    try {
      shell.children().forEach(ProcessHandle::destroy);
      Observe.until("the terminal's command ends", () -> shell.children().findAny().isEmpty());
    } finally {
      tmux("kill-server");
    }
  }

  private void type(String line) throws Exception {
    tmux("send-keys", "-l", line).ok();
    tmux("send-keys", "Enter").ok();
  }

  private String screen() throws Exception {
    return tmux("capture-pane", "-p").ok();
  }

  private void awaitScreen(String regex) throws Exception {
    try {
      Observe.until(
          "the screen shows " + regex, () -> Pattern.compile(regex).matcher(screen()).find());
    } catch (AssertionError e) {
      throw new AssertionError(screen(), e);
    }
  }

  private String sleeper() {
    return "f -> { try { new java.io.File(\"%1$s/started-\").createNewFile(); Thread.sleep(170_000); return f; } finally { new java.io.File(\"%1$s/stopped-\").createNewFile(); } }"
        .formatted(folder);
  }

  private void interruptOnceStarted() throws Exception {
    Observe.until("the function runs", () -> Observe.marks(folder, "started") == 1);
    awaitScreen("\\[=* +] \\d/\\d tasks");
    tmux("send-keys", "C-c").ok();
    Observe.until("the server stops it", () -> Observe.marks(folder, "stopped") == 1);
  }

  @Test
  void theShellPreviewsShipsRedefinesAndSurvivesCtrlC() throws Exception {
    type("kindling shell");
    atPrompt("int step = 10");
    atPrompt("long change(long x) { return x + step; }");
    atPrompt("spark.range(1).apply(\"x long\", f -> Frame.row(\"x\", change(5)))");
    awaitScreen("==> Table\n   x\nlong\n----\n  15\n");
    atPrompt("long change(long x) { return x * step; }");
    atPrompt("spark.range(1).apply(\"x long\", f -> Frame.row(\"x\", change(5)))");
    awaitScreen("----\n  50\n");
    atPrompt("spark.range(1).apply(\"id long\", " + sleeper() + ").count()");
    interruptOnceStarted();
    awaitScreen(PROMPT);
    tmux("send-keys", "-l", "spark.range(77).cou").ok();
    tmux("send-keys", "Tab").ok();
    awaitScreen("range\\(77\\).count\\(");
    type(")");
    awaitScreen("==> 77\n" + PROMPT);
    tmux("send-keys", "Up", "Enter").ok();
    awaitScreen("(?s)==> 77\n.*==> 77\n");
    // JShell's own mode would cut a preview of over 1,000 characters.
    atPrompt(
        "spark.sql(\"select repeat('x', 30) a, repeat('y', 30) b, repeat('z', 30) c, repeat('w', 30) d, id + 600 e from range(10)\")");
    awaitScreen("(x{10}.* 60\\d\n){10}");
    assertThat(screen()).doesNotContain("WARNING", "SLF4J", "jshell>", "feedback mode");
  }

  /** Keys that come while JShell is busy may be lost. */
  private void atPrompt(String line) throws Exception {
    awaitScreen(PROMPT);
    String before = screen();
    type(line);
    Observe.until("the line is taken", () -> !screen().equals(before));
  }

  @Test
  void ctrlCEndsACommandAndItsJob() throws Exception {
    type(
        "kindling apply --sql 'select id from range(1)' --columns 'id long' --fn '"
            + sleeper()
            + "'");
    interruptOnceStarted();
    type("echo code=$?");
    awaitScreen("code=130");
  }

  @Test
  void anErrorIsRedUnlessNoColorIsSet() throws Exception {
    type("env -u NO_COLOR kindling sql --first; NO_COLOR=1 kindling sql --second");
    awaitScreen("Unknown option: '--second'");
    assertThat(tmux("capture-pane", "-p", "-e").ok())
        .containsPattern("\033\\[31merror:.* Unknown option: '--first'")
        .contains("\nerror: Unknown option: '--second'");
  }
}
