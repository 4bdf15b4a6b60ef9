package dev.kindling.local.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings whose only repository is a folder that this test makes. */
class MavenJarsTest {
  @TempDir Path folder;

  private List<Path> download(String moreSettings) throws Exception {
    Path remote = folder.resolve("remote");
    Path version = Files.createDirectories(remote.resolve("acme/tool/1"));
    Files.writeString(version.resolve("tool-1.jar"), "the company's copy");
    Files.writeString(
        version.resolve("tool-1.pom"),
        "<project><modelVersion>4.0.0</modelVersion><groupId>acme</groupId><artifactId>tool</artifactId><version>1</version></project>");
    Path settings =
        Files.writeString(
            folder.resolve("settings.xml"),
            """
        <settings>
          <localRepository>%s</localRepository>
          %s
          <profiles><profile>
            <id>company</id>
            <repositories><repository><id>central</id><url>%s</url></repository></repositories>
          </profile></profiles>
          <activeProfiles><activeProfile>company</activeProfile></activeProfiles>
        </settings>
        """
                .formatted(folder.resolve("local"), moreSettings, remote.toUri()));
    return MavenJars.download(
        "a tool",
        List.of("acme:tool:1"),
        List.of(),
        ContextOverrides.create()
            .withMavenUserHomeOverride(folder)
            .withUserSettingsXmlOverride(settings)
            .withMavenSystemHomeOverride(folder.resolve("none")));
  }

  @Test
  void aProfileThatRedefinesCentralIsObeyed() throws Exception {
    assertThat(Iterables.getOnlyElement(download(""))).hasContent("the company's copy");
  }

  @Test
  void offlineSettingsDownloadNothing() {
    assertThatThrownBy(() -> download("<offline>true</offline>"))
        .rootCause()
        .hasMessageContaining("offline");
  }

  @Test
  void offlineSettingsUseWhatIsAlreadyHere() throws Exception {
    List<Path> online = download("");
    assertThat(download("<offline>true</offline>")).isEqualTo(online);
  }
}
