package dev.kindling.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerFeaturesTest {
  @ParameterizedTest
  @CsvSource({
    "3.5.7, false, false, false",
    "4.0.1-amzn-0, true, false, false",
    "4.1.2, true, true, false",
    "4.10.0, true, true, true",
    "5.0.0-SNAPSHOT, true, true, true",
    "unknown, true, true, true"
  })
  void aReleaseHasWhatTheOnesBeforeItBrought(
      String version, boolean details, boolean parser, boolean limits) {
    ServerFeatures server = ServerFeatures.of(version);
    assertThat(
            List.of(
                server.sendsErrorDetails(), server.bindsInParser(), server.collectsLimitsInOrder()))
        .containsExactly(details, parser, limits);
  }
}
