package dev.kindling.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ScalaObjectTest {
  /** Like Spark's StructType, which is also a function of a position. */
  public static final class Overloaded {
    public String first(Object any) {
      return "generic " + any;
    }

    public String first(String name) {
      return name;
    }

    public String second(String name) {
      return name;
    }

    public String second(Object any) {
      return "generic " + any;
    }
  }

  @Test
  void theOverloadThatNamesTheTypeIsCalled() throws IOException {
    ScalaObject object = new ScalaObject(new Overloaded());
    assertThat(object.call("first", "a").text() + object.call("second", "b").text())
        .isEqualTo("ab");
    assertThatThrownBy(() -> object.call("third"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("third");
  }
}
