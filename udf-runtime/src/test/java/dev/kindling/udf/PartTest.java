package dev.kindling.udf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PartTest {
  @Test
  void aTestCanSeeCountsAndWarnings() {
    List<String> heard = new ArrayList<>();
    Part part =
        new Part(Part.ofPartition(0).key(), 0, (name, n) -> heard.add(name + n), heard::add);
    part.count("rows", 3);
    part.warn("few");
    assertThat(heard).containsExactly("rows3", "few");
  }

  @Test
  void aBadNameIsRefusedHereAsOnTheCluster() {
    assertThatThrownBy(() -> Part.ofPartition(0).count("", 1))
        .hasMessage("count: a counter's name must have 1 to 200 characters, but has 0.");
  }
}
