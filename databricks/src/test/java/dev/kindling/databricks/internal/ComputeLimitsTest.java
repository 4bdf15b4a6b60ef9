package dev.kindling.databricks.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.databricks.sdk.service.compute.ClusterDetails;
import com.databricks.sdk.service.compute.DataSecurityMode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ComputeLimitsTest {
  private static ComputeLimits limits(String runtime, DataSecurityMode mode, String jdk) {
    return ComputeLimits.of(
        new ClusterDetails()
            .setClusterName("analysis")
            .setSparkVersion(runtime)
            .setDataSecurityMode(mode)
            .setSparkEnvVars(Map.of("JNAME", jdk)));
  }

  @Test
  void aCurrentDedicatedClusterHasNone() {
    assertThat(limits("16.4.x-scala2.12", DataSecurityMode.SINGLE_USER, ""))
        .isEqualTo(new ComputeLimits(null, List.of()));
  }

  @Test
  void anOldRuntimeNeedsJava17ToBeChosen() {
    assertThat(limits("15.4.x-scala2.12", DataSecurityMode.SINGLE_USER, "").functionsProblem())
        .contains("Java 8", "JNAME=zulu17");
    assertThat(
            limits("15.4.x-scala2.12", DataSecurityMode.SINGLE_USER, "zulu17-ca-amd64")
                .functionsProblem())
        .isNull();
  }

  @Test
  void standardComputeRunsNoFunctionBeforeItsFirstRuntimeWithThem() {
    assertThat(
            limits("14.1.x-scala2.12", DataSecurityMode.USER_ISOLATION, "zulu17-ca-amd64")
                .functionsProblem())
        .contains("before runtime 14.2");
  }

  @Test
  void standardComputeRunsOnlyScalarFunctionsUntilApplyComes() {
    ComputeLimits between =
        limits("14.3.x-scala2.12", DataSecurityMode.USER_ISOLATION, "zulu17-ca-amd64");
    assertThat(between.functionsProblem()).isNull();
    assertThat(between.notes()).anyMatch(note -> note.contains("apply needs runtime 15.4"));
    assertThat(limits("15.4.x-scala2.12", DataSecurityMode.USER_ISOLATION, "").notes())
        .noneMatch(note -> note.contains("apply needs"));
  }

  @Test
  void aClusterWithoutUnityCatalogIsToldSo() {
    assertThat(limits("17.3.x-scala2.13", DataSecurityMode.NONE, "").notes())
        .singleElement()
        .asString()
        .contains("needs Unity Catalog");
  }
}
