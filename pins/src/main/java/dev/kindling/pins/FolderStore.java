package dev.kindling.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.util.AtomicFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A board in a folder: {@code NAME/VERSION/data.txt}, with the files beside it. */
final class FolderStore implements Store {
  private final Path root;

  FolderStore(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  @Override
  public List<String> names() throws IOException {
    if (!Files.isDirectory(root)) {
      throw new IllegalArgumentException("there is no folder " + root + ".");
    }
    List<String> names = new ArrayList<>();
    for (String name : folders(root)) {
      Path pin = root.resolve(name);
      if (Files.isReadable(pin) && !versionNames(pin).isEmpty()) {
        names.add(name);
      }
    }
    return List.copyOf(names);
  }

  private static List<String> folders(Path parent) throws IOException {
    if (!Files.isDirectory(parent)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(parent)) {
      return children
          .filter(Files::isDirectory)
          .map(child -> String.valueOf(child.getFileName()))
          .filter(name -> !name.startsWith("."))
          .sorted()
          .toList();
    }
  }

  /** A version that cannot be read stays in the list, so that an older one never passes for it. */
  private static List<String> versionNames(Path pin) throws IOException {
    return folders(pin).stream()
        .filter(version -> !Files.notExists(pin.resolve(version).resolve(DataTxt.NAME)))
        .toList();
  }

  private Path folderOf(String name) {
    if (!DataTxt.isFileName(name) || name.startsWith(".")) {
      throw new IllegalArgumentException(
          "`"
              + name
              + "` cannot name a pin in a folder. Use a name with no slash that does not begin with a dot.");
    }
    return root.resolve(name);
  }

  private List<String> existingVersions(String name) throws IOException {
    List<String> versions = versionNames(folderOf(name));
    if (versions.isEmpty()) {
      throw noSuchPin(name);
    }
    return versions;
  }

  @Override
  public List<PinVersion> versions(String name, Cache unused) throws IOException {
    return DataTxt.versions(existingVersions(name));
  }

  @Override
  public Pin find(String name, @Nullable String version, Cache unused) throws IOException {
    List<String> versions = existingVersions(name);
    String chosen = Store.choose(name, version, versions);
    Instant created = DataTxt.time(chosen);
    if (version == null
        && created != null
        && versions.size() > 1
        && created.equals(DataTxt.time(versions.get(versions.size() - 2)))) {
      LoggerFactory.getLogger("dev.kindling")
          .warn(
              "The last versions of the pin {} were written in one second. As in R, {} counts as the latest, by its name.",
              name,
              chosen);
    }
    Path folder = folderOf(name).resolve(chosen);
    Path source = folder.resolve(DataTxt.NAME);
    String text = new String(Files.readAllBytes(source), UTF_8);
    PinMeta meta = DataTxt.read(name, chosen, text, source.toString());
    return new Pin(meta, () -> files(meta, folder));
  }

  private static List<Path> files(PinMeta meta, Path folder) throws IOException {
    List<Path> files = meta.files().stream().map(folder::resolve).toList();
    for (int i = 0; i < files.size(); i++) {
      if (!Files.isRegularFile(files.get(i))) {
        throw new IOException("the pin `" + meta.name() + "` lacks its file " + files.get(i) + ".");
      }
      Store.requireWhole(meta, i, files.get(i));
    }
    return files;
  }

  /** The version is made in a hidden folder, and appears by one rename, as does a new pin. */
  @Override
  public PinMeta write(String name, Draft.Maker maker) throws IOException {
    Path pin = folderOf(name);
    try (Scratch scratch = Scratch.in(Files.createDirectories(root))) {
      Path stagedPin = Files.createDirectory(scratch.folder().resolve("pin"));
      Path staged = Files.createDirectory(stagedPin.resolve("draft"));
      Draft draft = maker.makeIn(staged);
      flush(draft.file());
      while (true) {
        boolean isNew = !Files.isDirectory(pin);
        List<String> before = versionNames(pin);
        Instant created = nextTime(before);
        String version = DataTxt.versionName(draft, created);
        requireLatest(name, version, before);
        String text = DataTxt.write(draft, created);
        flush(Files.writeString(staged.resolve(DataTxt.NAME), text));
        staged = Files.move(staged, stagedPin.resolve(version));
        try {
          Files.move(
              isNew ? stagedPin : staged,
              isNew ? pin : pin.resolve(version),
              StandardCopyOption.ATOMIC_MOVE);
          return DataTxt.read(name, version, text, DataTxt.NAME);
        } catch (FileSystemException e) {
          boolean anotherWriterWon =
              isNew ? Files.isDirectory(pin) : versionNames(pin).contains(version);
          if (!anotherWriterWon) {
            throw e;
          }
        }
      }
    }
  }

  /** Versions are ordered by name, so a new one needs a later second than all the others. */
  private static Instant nextTime(List<String> versions) {
    Instant next = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    for (String version : versions) {
      Instant created = DataTxt.time(version);
      if (created != null && !created.isBefore(next)) {
        next = created.plusSeconds(1);
      }
    }
    return next;
  }

  private static void requireLatest(String name, String version, List<String> before) {
    for (String other : before) {
      if (other.compareTo(version) > 0) {
        throw new IllegalArgumentException(
            "the pin `%s` has a version `%s`, which readers would still take for the latest. Move that folder away."
                .formatted(name, other));
      }
    }
  }

  private static void flush(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  void writeManifest() throws IOException {
    Map<String, List<String>> manifest = new LinkedHashMap<>();
    for (String name : names()) {
      manifest.put(
          name,
          existingVersions(name).stream().map(version -> name + "/" + version + "/").toList());
    }
    byte[] text = YamlText.write(manifest).getBytes(UTF_8);
    AtomicFiles.write(root.resolve(UrlStore.MANIFEST), out -> out.write(text));
  }

  @Override
  public String toString() {
    return "the board in " + root;
  }
}
