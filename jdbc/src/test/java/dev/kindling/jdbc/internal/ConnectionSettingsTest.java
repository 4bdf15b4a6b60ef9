package dev.kindling.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {
  private static final String SECRET = "s3cr3t";

  private static ConnectionSettings settings(String url, Object... properties) throws SQLException {
    Properties given = new Properties();
    for (int i = 0; i < properties.length; i += 2) {
      given.put(properties[i], properties[i + 1]);
    }
    return new ConnectionSettings("jdbc:kindling:" + url, given);
  }

  @Test
  void theShownUrlKeepsOnlyWhatIsKnownToBeNoSecret() throws SQLException {
    String url =
        "//h:1/;TOKEN=%1$s;schema=a;x-key=%1$s;use_ssl=true;password=%1$s;proxy=http://u:%1$s@p:1;user_id=me";
    assertThat(settings(url.formatted(SECRET)).shownUrl())
        .isEqualTo("jdbc:kindling://h:1/;schema=a;use_ssl=true;user_id=me");
  }

  @Test
  void thePropertyInfoHasValuesButNoSecret() throws SQLException {
    assertThat(settings(";token=" + SECRET, "password", SECRET, "schema", "a").describe())
        .filteredOn(info -> info.value != null)
        .extracting(info -> info.name + "=" + info.value)
        .containsExactly("schema=a");
  }

  @Test
  void theUrlWinsAndAnEmptyPropertyIsNone() throws SQLException {
    ConnectionSettings settings =
        settings("//h;schema=a%3Bb+c", "schema", "x", "password", "", "serverless", true);
    assertThat(settings.get(DriverProperty.SCHEMA)).hasValue("a;b+c");
    assertThat(settings.get(DriverProperty.PASSWORD)).isEmpty();
    assertThat(settings.get(DriverProperty.SERVERLESS)).hasValue("true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SECRET,
        "//h/;" + SECRET,
        "//h/;token=%" + SECRET,
        "//h/;use_ssl=" + SECRET,
        "//h/;workspace=w;token=" + SECRET,
        ";x-key=" + SECRET
      })
  void aBadUrlIsRefusedWithoutItsSecret(String url) {
    assertThatThrownBy(() -> settings(url).builder(Map.of()))
        .isInstanceOf(SQLNonTransientConnectionException.class)
        .hasMessageContaining("The form is jdbc:kindling://")
        .hasMessageNotContaining(SECRET)
        .hasNoCause();
  }

  @Test
  void theDriverIsFoundAndLeavesOtherUrlsAlone() throws SQLException {
    assertThat(DriverManager.getDriver("jdbc:kindling:").connect("jdbc:other:", new Properties()))
        .isNull();
  }
}
