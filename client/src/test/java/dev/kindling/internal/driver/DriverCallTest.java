package dev.kindling.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.ClassPath;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class DriverCallTest {
  @Test
  void everyClassOfThePackageIsUploaded() throws IOException {
    List<String> all =
        ClassPath.from(DriverCall.class.getClassLoader()).getAllClasses().stream()
            .map(ClassPath.ClassInfo::getName)
            .filter(
                name ->
                    name.matches(
                        "dev\\.kindling\\.internal\\.driver\\.(?!package-info|\\w+Test).*"))
            .toList();
    assertThat(DriverCall.classes())
        .extracting(Class::getName)
        .containsExactlyInAnyOrderElementsOf(all);
  }

  @Test
  void aReplyMayHoldOnlyPlainValues() {
    var found =
        new DriverCall.Reply(
            new FindPaths.Found(List.of(FindPaths.Kind.EMPTY), List.of("note")),
            DriverCall.Status.DONE,
            "");
    assertThat(DriverCall.decode(DriverCall.encode(found))).isEqualTo(found);
    String other =
        DriverCall.encode(new DriverCall.Reply(new File("x"), DriverCall.Status.DONE, ""));
    assertThatThrownBy(() -> DriverCall.decode(other)).hasMessageContaining("REJECTED");
  }

  @Test
  void outsideASparkDriverItDeclines() {
    var reply = (DriverCall.Reply) DriverCall.decode(DriverCall.call(""));
    assertThat(reply.status()).isEqualTo(DriverCall.Status.UNAVAILABLE);
  }
}
