package dev.kindling.internal.rds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Frame;
import dev.kindling.internal.vector.Frames;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

/** R's format with no R at hand. The tests of R functions hold both directions against R itself. */
class RdsTest {
  private static final long LIMIT = 1 << 20;

  private static byte[] savedByR() throws IOException {
    try (InputStream in =
        new GZIPInputStream(RdsTest.class.getResourceAsStream("/rds/mixed-3.rds"))) {
      return in.readAllBytes();
    }
  }

  private static Frame read(byte[] bytes) throws IOException {
    return Frames.wrap(RFrameReader.frame(RdsReader.read(new ByteArrayInputStream(bytes), LIMIT)));
  }

  private static byte[] object(int... words) {
    ByteBuffer bytes =
        ByteBuffer.allocate(14 + 4 * words.length).put("X\n".getBytes(UTF_8)).putInt(2).putLong(0);
    IntStream.of(words).forEach(bytes::putInt);
    return bytes.array();
  }

  private static Frame mixed() {
    return Frame.builder(
            "i int, d double, s string, l boolean, f string, day date, n string, m string, sorted double")
        .add(1, 1.5, "a", true, "lo", LocalDate.of(2018, 3, 25), "1", "1e+05", 1)
        .add(2, null, null, false, "hi", null, "2", "0.1", 2)
        .add(3, Double.NaN, "", null, null, LocalDate.EPOCH, "3", "123456", 3)
        .add(
            4,
            Double.POSITIVE_INFINITY,
            "é😀",
            true,
            "lo",
            LocalDate.of(1969, 12, 31),
            "4",
            null,
            4)
        .build();
  }

  @Test
  void compactVectorsAreExpandedAndCodeIsPassedOver() throws IOException {
    assertThat(new String(savedByR(), UTF_8))
        .contains("compact_intseq", "deferred_string", "wrap_real", "ran");
    assertThat(read(savedByR())).isEqualTo(mixed());
  }

  @Test
  void whatIsWrittenIsReadInEitherByteOrder() throws IOException {
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new RFrameWriter(bytes, order).write(Frames.unwrap(mixed()));
      assertThat(read(bytes.toByteArray())).isEqualTo(mixed());
    }
  }

  @Test
  void aNanWithTheBitsOfNaStaysANan() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new RFrameWriter(bytes, ByteOrder.BIG_ENDIAN)
        .write(Frames.unwrap(Frame.row("x", Double.longBitsToDouble(Format.NA_DOUBLE_BITS))));
    assertThat(read(bytes.toByteArray())).isEqualTo(Frame.row("x", Double.NaN));
  }

  @Test
  void aLengthBeyondTheLimitIsRefusedBeforeItIsAllocated() {
    assertThatThrownBy(() -> read(object(Format.REALSXP, 2_000_000_000)))
        .hasMessageContaining("limit of 1 MiB");
  }

  @Test
  void deepNestingIsRefused() {
    int[] lists = IntStream.range(0, 2000).map(i -> i % 2 == 0 ? Format.VECSXP : 1).toArray();
    assertThatThrownBy(() -> read(object(lists))).hasMessageContaining("nest at most 256 deep");
  }

  @Test
  void everyCutIsAClearError() throws IOException {
    byte[] whole = savedByR();
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> read(cut)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aChangedByteGivesAFrameOrAClearError() throws IOException {
    byte[] whole = savedByR();
    Random random = new Random(14);
    int refused = 0;
    for (int round = 0; round < 5000; round++) {
      byte[] changed = whole.clone();
      changed[random.nextInt(changed.length)] = (byte) random.nextInt(256);
      try {
        assertThat(read(changed).toString()).isNotEmpty();
      } catch (IllegalArgumentException clear) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 4999);
  }
}
