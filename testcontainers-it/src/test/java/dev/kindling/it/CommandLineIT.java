package dev.kindling.it;

import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.ArrowIpc;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.Sources;
import dev.kindling.it.support.SparkTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The kindling command, as a process, with its output compared as whole texts. */
@Tag("slow")
class CommandLineIT extends SparkTest {
  private static final String TWO_ROWS =
      "select * from values (1, 'a,\"b\"\\n', 1.5d, array(1, null)), (null, '', double('NaN'), null) t(id, text, x, xs)";

  @TempDir Path folder;

  /** Stderr without the line that says where the command connected. */
  private static String notices(Shell.Exit exit) {
    return exit.err().replaceFirst("INFO Connected to .*\n", "");
  }

  private static void assertFails(Shell command, int code, String message) throws Exception {
    Shell.Exit exit = command.run();
    assertThat(List.of(exit.code(), exit.out(), notices(exit))).containsExactly(code, "", message);
  }

  @Test
  void sqlPrintsAnExactFormatAndNoNoise() throws Exception {
    Shell.Exit exit = Shell.kindling("sql", TWO_ROWS, "--format", "csv").run();
    assertThat(exit.ok())
        .isEqualTo("id,text,x,xs\n1,\"a,\"\"b\"\"\n\",1.5,\"[1,null]\"\n,\"\",NaN,\n");
    assertThat(notices(exit)).isEmpty();
  }

  @Test
  void statementsComeFromStdinWithParameters() throws Exception {
    String script =
        "-- first; \ncreate temporary view v as select ';' s;\nselect s, :who who from v; /* ; */ select id from range(:n)";
    assertThat(
            Shell.kindling("sql", "--param", "who=\u4e16'\u754c", "--param", "n:int=1")
                .env("LC_ALL", "C")
                .input(script)
                .run()
                .ok())
        .isEqualTo(
            """
        s       who
        string  string
        ------  ------
        ;       \u4e16'\u754c

          id
        long
        ----
           0
        """);
  }

  @Test
  void aStatementWhoseRowsAreLeftOutStillRuns() throws Exception {
    Shell.Exit exit =
        Shell.kindling(
                "sql",
                "select 1;\nselect assert_true(id < 1) from range(2); select 3",
                "--format",
                "csv")
            .run();
    assertThat(List.of(exit.code(), exit.out())).containsExactly(4, "");
    assertThat(notices(exit))
        .startsWith("WARN The result of statement 1 (line 1) is left out (rows: 1)")
        .contains("\nerror: statement 2 (line 2): ");
  }

  @Test
  void anOutputFileIsWholeOrUntouched() throws Exception {
    Path file = folder.resolve("out.arrow");
    Shell.kindling("sql", "-f", Files.writeString(folder.resolve("q.sql"), TWO_ROWS), "-o", file)
        .run()
        .ok();
    assertFrame(ArrowIpc.read(file)).isEqualTo(spark.sql(TWO_ROWS).collect());
    Shell.Exit failed =
        Shell.kindling(
                "sql",
                "select if(id < 90000, id, raise_error('late')) from range(0, 100000, 1, 10)",
                "-o",
                file)
            .run();
    assertThat(failed.code()).isEqualTo(4);
    assertThat(ArrowIpc.read(file).rowCount()).isEqualTo(2);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out.arrow", "q.sql");
  }

  @Test
  void aClosedPipeEndsQuietlyAndCancelsTheJob() throws Exception {
    Servers.singleJvm();
    String function =
        "(Frame f) -> { if (f.longs(\"id\")[0] == 0) { Thread.sleep(1000); return f; } try { Thread.sleep(170_000); } finally { new java.io.File(\"%s/stopped-\").createNewFile(); } return f; }"
            .formatted(folder);
    Shell.Exit exit =
        Shell.of(
                "bash",
                "-c",
                "set -o pipefail; kindling apply --sql 'select id from range(0, 200000, 1, 2)' --columns 'id long' --fn \"$1\" --format tsv | head -2",
                "-",
                function)
            .run();
    assertThat(List.of(exit.ok(), notices(exit))).containsExactly("id\n0\n", "");
    Observe.until("the job is stopped", () -> Observe.marks(folder, "stopped") == 1);
  }

  @Test
  void eachKindOfErrorHasItsCodeAndAFewLines() throws Exception {
    assertFails(
        Shell.kindling("sql", "--formt", "csv"),
        2,
        "error: Unknown option: '--formt'\nPossible solutions: --format\nSee 'kindling sql --help'.\n");
    assertFails(
        Shell.kindling("upload", folder.resolve("none.csv"), "t"),
        2,
        "error: " + folder.resolve("none.csv") + ": no such file or folder\n");
    assertFails(
        Shell.kindling("sql", "select 1").env("SPARK_REMOTE", "spark://x"),
        3,
        "error: connect: bad connection string in SPARK_REMOTE: it does not begin with sc://.\n  The form is sc://host[:port][/;key=value;key=value]\n");
    assertFails(
        Shell.kindling(
            "apply",
            "--sql",
            "select 1",
            "--columns",
            "x int",
            "--fn",
            "f ->\n  Frame.row(\"x\", 1 / (f.rowCount() - 1))"),
        5,
        "error: apply: the function threw java.lang.ArithmeticException: / by zero (partition 0)\n  at KindlingFunction.lambda(KindlingFunction.java:2)\n");
    Shell.Exit query = Shell.kindling("sql", "select nope", "--verbose").run();
    assertThat(query.code()).isEqualTo(4);
    assertThat(notices(query))
        .startsWith("error: [UNRESOLVED_COLUMN")
        .contains("\tat dev.kindling.");
  }

  @Test
  void compileErrorsPointIntoTheUsersText() throws Exception {
    assertFails(
        Shell.kindling("apply", "--sql", "select 1", "--fn", "f -> Frame.row(\"n\", f.rowCont())"),
        2,
        """
        error: --fn:1:22: cannot find symbol
          symbol:   method rowCont()
          location: variable f of type dev.kindling.frame.Frame
          f -> Frame.row("n", f.rowCont())
                               ^
        """);
  }

  @Test
  @Tag("once")
  void filesAreUploadedListedDescribedAndApplied() throws Exception {
    String name = freshName();
    Path csv =
        Files.writeString(folder.resolve("in.csv"), "zip;price\r\n007;1,5\r\n007;2\r\n010;NA\r\n");
    Path source =
        Files.writeString(
            folder.resolve("Total.java"),
            """
        //DEPS org.ejml:ejml-simple:0.46.1
        package my.code;
        import dev.kindling.frame.*;
        class Total {
          static Frame apply(Frame f) {
            return Frame.row("total", new org.ejml.simple.SimpleMatrix(f.filter(r -> !r.isNull("price")).doubles("price")).elementSum());
          }
        }""");
    try {
      Shell.kindling("upload", csv, name).run().ok();
      assertThat(Shell.kindling("upload", csv, name).run().code()).isEqualTo(4);
      assertThat(
              Shell.kindling("ls", spark.catalog().currentSchema(), "--format", "csv").run().ok())
          .startsWith("table\n")
          .contains(name + "\n");
      assertThat(Shell.kindling("describe", name, "--format", "jsonl").run().ok())
          .isEqualTo(
              "{\"column\":\"zip\",\"type\":\"string\"}\n{\"column\":\"price\",\"type\":\"double\"}\n");
      Shell.kindling(
              "apply",
              "--file",
              csv,
              "--group-by",
              "zip",
              "--fn",
              source,
              "--save-as",
              name,
              "--overwrite")
          .run()
          .ok();
      assertThat(rows(spark.table(name))).containsExactlyInAnyOrder("007 3.5", "010 0.0");
    } finally {
      spark.sql("drop table if exists " + name);
    }
  }

  @Test
  void runPassesArgumentsAndTheExitCodeOn() throws Exception {
    Path program =
        Files.writeString(
            folder.resolve("my-script.java"),
            Sources.withImports("")
                + """
        public class Script { public static void main(String[] args) {
          try (Spark spark = Spark.connect()) { System.out.println(List.of(args) + " " + spark.range(2).apply("id long", f -> f).count()); }
          System.exit(42);
        } }""");
    Shell.Exit exit = Shell.kindling("run", program, "--local", "@a b").run();
    assertThat(List.of(exit.code(), exit.out(), notices(exit)))
        .containsExactly(42, "[--local, @a b] 2\n", "");
  }

  @Test
  @Tag("once")
  void doctorChecksEverythingOrNamesTheFirstFailure() throws Exception {
    assertThat(Shell.kindling("doctor").run().ok().replaceAll(": .*(\n +here: .*)?", ""))
        .isEqualTo(
            """
        ok       configuration
        ok       network
        ok       sign-in
        ok       server
        ok       query
        ok       java
        ok       function per partition
        ok       function per group
        ok       R
        ok       Python
        """);
    Shell.Exit refused =
        Shell.kindling("doctor", "--json", "--remote", Servers.local().url() + "0").run();
    assertThat(refused.code()).isEqualTo(3);
    assertThat(refused.out())
        .startsWith("{\"ok\":false,")
        .contains(
            "{\"check\":\"network\",\"status\":\"ok\"",
            "{\"check\":\"sign-in\",\"status\":\"failed\"",
            "Check the token",
            "{\"check\":\"query\",\"status\":\"skipped\"");
  }

  @Test
  @Tag("once")
  void everyCommandHasHelpWithAnExampleAndCompletes() throws Exception {
    for (String command :
        List.of("run", "sql", "apply", "shell", "ls", "describe", "upload", "doctor")) {
      assertThat(Shell.kindling(command, "--help").run().ok())
          .containsPattern("Examples?:\n  kindling " + command)
          .contains("--remote", "--profile", "--cluster", "--serverless", "--local");
    }
    assertThat(
            Shell.of(
                    "bash",
                    "-c",
                    "source <(kindling completion); COMP_WORDS=(kindling sql --for); COMP_CWORD=2; COMP_LINE='kindling sql --for'; _complete_kindling; echo $COMPREPLY")
                .run()
                .ok())
        .isEqualTo("--format\n");
  }
}
