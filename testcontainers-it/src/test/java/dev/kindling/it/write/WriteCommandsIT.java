package dev.kindling.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes from the command line. */
@Tag("slow")
class WriteCommandsIT extends SparkTest {
  private final String name = freshName();

  @AfterEach
  void drop() {
    spark.sql("drop table if exists " + name);
  }

  private Shell.Exit upload(String text, String option) throws Exception {
    return Shell.kindling("upload", "-", name, option).input(text).run();
  }

  @Test
  void anAppendReadsTheFileWithTheTablesTypes() throws Exception {
    spark.sql("select 1 id, 10L n, 'a' code").write().table(name);
    Shell.Exit lossy = upload("id,n,code\n2,10.75,1.50\n", "--append");
    assertThat(lossy.code()).isEqualTo(2);
    assertThat(lossy.err()).contains("error: stdin: line 2, column `n`", "10.75");
    upload("id,n,code\n", "--append").ok();
    upload("[]", "--append").ok();
    assertThat(upload("CODE,id,n\n1.50,2,20\n12,3,30\n", "--append").err())
        .contains("Wrote 2 rows");
    assertThat(rows(spark.table(name))).containsExactlyInAnyOrder("1 10 a", "2 20 1.50", "3 30 12");
  }

  @Test
  void aBadFileLeavesTheTable() throws Exception {
    upload("id,day\n1,a\n2,b\n", "--partition-by=day").ok();
    assertThat(upload("id,ID\n1,2\n", "--overwrite").code()).isNotZero();
    upload("id,day\n3,b\n", "--overwrite-partitions").ok();
    assertThat(rows(spark.table(name))).containsExactlyInAnyOrder("1 a", "3 b");
  }

  @Test
  void outputToStdoutAddsToWhatTheShellOpened(@TempDir Path folder) throws Exception {
    Path log = Files.writeString(folder.resolve("log"), "before\n");
    Shell.of("sh", "-c", "kindling sql 'select 1 x' --format csv -o /dev/stdout >> \"$0\"", log)
        .run()
        .ok();
    assertThat(log).hasContent("before\nx\n1\n");
  }

  @Test
  void anOverwriteChangesOnlyTheTypesThatDoNotFit() throws Exception {
    spark.sql("select 1 id, 'a' price, 1f x").write().table(name);
    assertThat(upload("id,price,x\n1.5,1.50,16777217\n", "--overwrite").err())
        .contains("`id` of the target changes from int to double");
    assertThat(rows(spark.table(name))).containsExactly("1.5 1.50 16777217");
  }
}
