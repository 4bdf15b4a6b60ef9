package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.FunctionException;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.ship.Shipment;
import dev.kindling.internal.ship.state.FileSnapshot;
import dev.kindling.udf.PerExecutor;
import dev.kindling.udf.Scalar;
import dev.kindling.udf.ShippedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShippedFileTest {
  private final Cluster cluster = new Cluster();
  private final List<FileSnapshot> snapshots = new ArrayList<>();
  @TempDir Path folder;

  @AfterEach
  void close() throws IOException {
    cluster.close();
    for (FileSnapshot snapshot : snapshots) {
      snapshot.discard();
    }
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private FileSnapshot ship(Path path) throws IOException {
    FileSnapshot snapshot = FileSnapshot.of(path);
    snapshots.add(snapshot);
    return snapshot;
  }

  private static String read(ShippedFile file) throws IOException {
    return file.path().getFileName() + ": " + Files.readString(file.path());
  }

  @Test
  void aLaterChangeReachesNeitherTheClusterNorACallHere() throws Exception {
    ShippedFile file = ship(write("model.bin", "first"));
    write("model.bin", "second");
    assertThat(cluster.run(x -> read(file))).isEqualTo(read(file)).isEqualTo("model.bin: first");
  }

  @Test
  void filesOfOneNameStayApart() throws Exception {
    List<ShippedFile> files = List.of(ship(write("a/m", "one")), ship(write("b/m", "two")));
    assertThat(cluster.run(x -> read(files.get(0)) + ", " + read(files.get(1))))
        .isEqualTo("m: one, m: two");
  }

  @Test
  void aRecipeLoadsAFolderWithItsEmptyFolders() throws Exception {
    write("saved/variables/weights", "0.5");
    Files.createDirectory(folder.resolve("saved/assets"));
    ShippedFile saved = ship(folder.resolve("saved"));
    PerExecutor<String> model =
        PerExecutor.of(
            () ->
                Files.readString(saved.path().resolve("variables/weights"))
                    + Files.isDirectory(saved.path().resolve("assets")));
    assertThat(cluster.run(x -> model.get())).isEqualTo("0.5true");
  }

  @Test
  void theClusterReadsItsOwnCopyAndRemovesItInTheEnd() throws Exception {
    ShippedFile file = ship(write("m", "one"));
    Path copy;
    try (Cluster other = new Cluster()) {
      Code code = other.ship(x -> file.path().toString());
      copy = Path.of((String) other.run(code));
      assertThat(copy).isNotEqualTo(file.path()).hasContent("one");
    }
    assertThat(copy).doesNotExist();
  }

  @Test
  void itsUploadDependsOnlyOnNameAndContents() throws Exception {
    assertThat(ship(write("a/m", "one")).hash())
        .isEqualTo(ship(write("b/m", "one")).hash())
        .isNotEqualTo(ship(write("b/n", "one")).hash());
  }

  @Test
  void describeListsIt() throws Exception {
    ShippedFile file = ship(write("m", "one"));
    assertThat(cluster.pack((Scalar.Of1<Object>) x -> read(file)).contents())
        .filteredOn(item -> item.kind().equals("file"))
        .extracting(Shipment.Item::name)
        .containsExactly("m");
  }

  @Test
  void aPathOnThisMachineIsRefused() throws Exception {
    Path here = ship(write("m", "one")).path();
    assertThatThrownBy(() -> cluster.ship(x -> Files.readString(here)))
        .isInstanceOf(FunctionException.class)
        .hasMessageContaining(
            "Capture the ShippedFile itself, and call path() inside the function.");
  }

  @Test
  void aFileOfAClosedConnectionIsRefused() throws Exception {
    FileSnapshot file = ship(write("m", "one"));
    file.discard();
    assertThatThrownBy(() -> cluster.ship(x -> read(file)))
        .isInstanceOf(FunctionException.class)
        .hasMessageContaining("its connection has been closed");
  }
}
