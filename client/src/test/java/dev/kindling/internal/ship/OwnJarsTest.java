package dev.kindling.internal.ship;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

class OwnJarsTest {
  /**
   * The jar holds what a few classes lead to, so one that only the client names could be missed.
   */
  @Test
  void theRuntimeJarHoldsAllThatAFunctionIsWrittenAgainstAndAllOfTheEngine() throws Exception {
    Set<String> shipped = new HashSet<>();
    try (ZipInputStream jar = new ZipInputStream(OwnJars.runtime().bytes().openStream())) {
      for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
        shipped.add(entry.getName());
      }
    }
    assertThat(ClassPath.from(getClass().getClassLoader()).getTopLevelClasses())
        .filteredOn(
            type -> type.getPackageName().matches("dev\\.kindling\\.(frame|udf|internal\\.task)"))
        .map(ClassPath.ClassInfo::getResourceName)
        .filteredOn(name -> !name.matches(".*(Test|package-info)\\.class"))
        .isNotEmpty()
        .isSubsetOf(shipped);
  }
}
