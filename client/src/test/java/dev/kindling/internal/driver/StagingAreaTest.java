package dev.kindling.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagingAreaTest {
  private static final List<String> OLD = List.of("_SUCCESS", "k=a/old", "k=b/old");
  private static final List<String> NEW = List.of("_SUCCESS", "k=b/new", "k=c/new");

  @TempDir Path folder;

  /** Fails one change to the files, as a full disk does, or all from there on, as a crash does. */
  private static final class Faulty extends LocalStorage {
    final boolean swaps;
    int changesLeft = Integer.MAX_VALUE;
    boolean crashes;

    Faulty(boolean swaps) {
      this.swaps = swaps;
    }

    private void change() throws IOException {
      if (changesLeft-- == 0 || (crashes && changesLeft < 0)) {
        throw new IOException("injected");
      }
    }

    @Override
    public boolean canSwap(String path) {
      return swaps;
    }

    @Override
    public void move(String from, String to) throws IOException {
      change();
      super.move(from, to);
    }

    @Override
    public void write(String path, byte[] bytes) throws IOException {
      change();
      super.write(path, bytes);
    }

    @Override
    public void delete(String path) throws IOException {
      change();
      super.delete(path);
    }
  }

  private static void fill(Storage storage, String root, List<String> files) throws IOException {
    for (String file : files) {
      storage.write(root + "/" + file, new byte[1]);
    }
  }

  private static List<String> files(String root) {
    Path path = Path.of(root.substring("file:".length()));
    try (Stream<Path> all = Files.exists(path) ? Files.walk(path) : Stream.of()) {
      return all.filter(Files::isRegularFile)
          .map(file -> path.relativize(file).toString())
          .filter(name -> !name.startsWith(StagingArea.NAME))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "OVERWRITE, true, _SUCCESS k=b/new k=c/new",
    "OVERWRITE, false, _SUCCESS k=b/new k=c/new",
    "APPEND, true, _SUCCESS k=a/old k=b/new k=b/old k=c/new",
    "OVERWRITE_PARTITIONS, true, _SUCCESS k=a/old k=b/new k=c/new"
  })
  void aFaultAtAnyChangeLeavesTheOldFiles(WriteMode mode, boolean swaps, String after)
      throws IOException {
    for (boolean crashes : new boolean[] {false, true}) {
      for (int fault = 0; ; fault++) {
        String target = "file:" + folder.resolve(crashes + "-" + fault + "/t");
        Faulty storage = new Faulty(swaps);
        StagingArea area = new StagingArea(storage, target);
        String id = area.begin(Instant.now(), "00000001");
        fill(storage, target, OLD);
        fill(storage, area.newFiles(id), NEW);
        Moves moves = area.moves(id);
        var planned =
            switch (mode) {
              case OVERWRITE -> moves.replaceAll();
              case APPEND -> moves.append();
              default -> moves.replacePartitions(List.of(false));
            };
        storage.changesLeft = fault;
        storage.crashes = crashes;
        try {
          area.commit(id, planned, null);
        } catch (IOException e) {
          if (mode == WriteMode.OVERWRITE) {
            assertThat(List.of(files(target), files(moves.aside()), files(moves.fresh())))
                .containsAnyOf(OLD, NEW);
          }
          if (crashes) {
            new StagingArea(new Faulty(swaps), target).recover(false);
          }
          assertThat(files(target)).as("fault %d", fault).isEqualTo(OLD);
          continue;
        }
        // The journal is still there, as after a crash that came just too late to matter.
        new StagingArea(new Faulty(swaps), target).recover(false);
        assertThat(String.join(" ", files(target))).isEqualTo(after);
        assertThat(fault).isGreaterThan(3);
        break;
      }
    }
  }

  private StagingArea crashedBetweenTwoRenames(
      Faulty storage, StagingArea.Redefinition redefinition) throws IOException {
    String target = "file:" + folder.resolve("t");
    StagingArea area = new StagingArea(storage, target);
    String id = area.begin(Instant.now(), "00000002");
    fill(storage, target, OLD);
    fill(storage, area.newFiles(id), NEW);
    storage.changesLeft = 3;
    storage.crashes = true;
    assertThatThrownBy(() -> area.commit(id, area.moves(id).replaceAll(), redefinition))
        .hasMessageContainingAll("Nothing is lost", id + "/old", id + "/new");
    storage.changesLeft = Integer.MAX_VALUE;
    return area;
  }

  @Test
  void recoveryDoesNotReplaceWhatWasWrittenSinceTheCrash() throws IOException {
    Faulty storage = new Faulty(true);
    StagingArea area = crashedBetweenTwoRenames(storage, null);
    fill(storage, "file:" + folder.resolve("t"), List.of("later"));
    assertThatThrownBy(() -> area.recover(true)).hasMessageContaining("has been written since");
    assertThat(area.litter(Instant.MAX)).isEmpty();
  }

  @Test
  void aCrashInAChangeOfColumnsLetsOnlyAnOverwriteFollow() throws IOException {
    List<String> steps = new ArrayList<>();
    StagingArea area =
        crashedBetweenTwoRenames(
            new Faulty(true),
            new StagingArea.Redefinition() {
              @Override
              public void apply() {
                steps.add("apply with " + files("file:" + folder.resolve("t")));
              }

              @Override
              public void undo() {
                steps.add("undo");
              }
            });
    assertThat(steps).containsExactly("apply with []", "undo");
    assertThatThrownBy(() -> area.recover(false)).hasMessageContaining("Run the overwrite again");
    area.recover(true);
  }

  @Test
  void aWriteIsLitterOnceItIsOverOrADayOld() throws IOException {
    Storage storage = new LocalStorage();
    StagingArea area = new StagingArea(storage, "file:" + folder.resolve("t"));
    Instant now = Instant.now();
    String running = area.begin(now, "00000003");
    String over = area.begin(now, "00000004");
    area.close(over);
    assertThat(area.litter(now)).containsExactly(over);
    assertThat(area.litter(now.plus(StagingArea.ABANDONED_AFTER).plusSeconds(1))).contains(running);
    area.exclusively(
        () -> {
          area.remove(running);
          area.remove(over);
          return true;
        });
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aPartitionIsKnownByItsValueAndNotItsSpelling() throws IOException {
    Storage storage = new LocalStorage();
    String root = "file:" + folder;
    fill(storage, root + "/t", List.of("m=01/c=a%20b/f", "m=1/c=007/f", "m=10/c=7/f"));
    fill(storage, root + "/new", List.of("m=1/c=a b/f", "m=1/c=7/f"));
    assertThat(
            new Moves(storage, root + "/t", root + "/new", root + "/old")
                .replacePartitions(List.of(true, false)))
        .extracting(move -> move.from().substring(root.length()))
        .containsExactlyInAnyOrder("/t/m=01/c=a%20b", "/new/m=1/c=a b", "/new/m=1/c=7");
  }
}
