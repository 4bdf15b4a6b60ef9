package dev.kindling.local.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Gives another process a few of our classes, wherever this one's class path keeps them. */
final class ClassFiles {
  private ClassFiles() {}

  static void copy(List<Class<?>> classes, Path folder) throws IOException {
    for (Class<?> copied : classes) {
      String name = copied.getName().replace('.', '/') + ".class";
      Path classFile = folder.resolve(name);
      Files.createDirectories(classFile.getParent());
      try (InputStream in = Objects.requireNonNull(copied.getResourceAsStream("/" + name))) {
        Files.copy(in, classFile);
      }
    }
  }
}
