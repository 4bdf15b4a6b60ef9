package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which text is masked. */
class SecretsTest {
  private static String mask(String name, Object value, String said) {
    return new Secrets(Map.of(name, Value.of(Language.PYTHON, name, value))).mask(said);
  }

  @Test
  void aShortWordIsMaskedOnlyUnderATellingName() {
    assertThat(mask("cfg", Map.of("password", "hunt3r", "column", "mpg"), "mpg: hunt3r"))
        .isEqualTo("mpg: <cfg>");
  }

  @Test
  void aSecretThatIsCutShortIsMasked() {
    String token = "0123456789abcdefghijklmnopqrstuvwxyz";
    assertThat(mask("t", token, token.substring(0, 20) + "..." + token.substring(18)))
        .isEqualTo("<t>...<t>");
  }

  @Test
  void aSecretIsMaskedInJsonInBytesAndInAUrl() {
    assertThat(mask("token", "sé\"cret", "s\\u00e9\\\"cret s\\xc3\\xa9\"cret s%C3%A9%22cret"))
        .isEqualTo("<token> <token> <token>");
  }

  @Test
  void bytesUnderATellingNameAreMasked() {
    assertThat(mask("key", "abc123".getBytes(UTF_8), "b'abc123'")).isEqualTo("b'<key>'");
  }
}
