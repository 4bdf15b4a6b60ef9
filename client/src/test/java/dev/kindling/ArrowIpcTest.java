package dev.kindling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.ChunkedVector;
import dev.kindling.internal.vector.Frames;
import dev.kindling.testing.RandomFrames;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.*;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The codec against Arrow's own reader and writer. */
class ArrowIpcTest {
  @Provide
  Arbitrary<Frame> frames() {
    return RandomFrames.frames(RandomFrames.types(3, true));
  }

  private static byte[] bytes(Frame frame) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ArrowIpc.write(frame, out);
    return out.toByteArray();
  }

  private static Frame frame(byte[] bytes) throws IOException {
    return ArrowIpc.read(new ByteArrayInputStream(bytes));
  }

  /** A value as Arrow's own accessors give it, in the classes that a frame takes. */
  private static Object valueOf(ValueVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof org.apache.arrow.vector.complex.ListVector list) {
      List<Object> items =
          IntStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row))
              .mapToObj(i -> valueOf(list.getDataVector(), i))
              .toList();
      Map<Object, Object> map = new LinkedHashMap<>();
      items.stream()
          .filter(item -> vector instanceof MapVector)
          .forEach(
              entry -> map.put(((Map<?, ?>) entry).get("key"), ((Map<?, ?>) entry).get("value")));
      return vector instanceof MapVector ? map : items;
    }
    if (vector instanceof org.apache.arrow.vector.complex.StructVector struct) {
      Map<String, Object> fields = new HashMap<>();
      struct
          .getChildrenFromFields()
          .forEach(child -> fields.put(child.getName(), valueOf(child, row)));
      return fields;
    }
    if (vector instanceof TimeStampVector times) {
      Instant instant = Instant.EPOCH.plus(times.get(row), ChronoUnit.MICROS);
      return vector instanceof TimeStampMicroTZVector
          ? instant
          : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
    if (vector instanceof DurationVector) {
      return Duration.of(DurationVector.get(vector.getDataBuffer(), row), ChronoUnit.MICROS);
    }
    return vector instanceof DateDayVector days
        ? LocalDate.ofEpochDay(days.get(row))
        : vector instanceof VarCharVector
            ? vector.getObject(row).toString()
            : vector.getObject(row);
  }

  @Property(tries = 300, seed = "20261231", edgeCases = EdgeCasesMode.NONE)
  void arrowReadsWhatWeWriteAndWeReadWhatArrowWrites(@ForAll("frames") Frame frame)
      throws IOException {
    ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
    FrameBuilder seen = Frame.builder(frame.schema());
    try (BufferAllocator memory = new RootAllocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(new ByteArrayInputStream(bytes(frame)), memory);
        ArrowFileWriter writer =
            new ArrowFileWriter(
                reader.getVectorSchemaRoot(), null, Channels.newChannel(rewritten))) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {

        IntStream.range(0, root.getRowCount())
            .forEach(
                row ->
                    seen.add(
                        root.getFieldVectors().stream()
                            .map(vector -> valueOf(vector, row))
                            .toArray()));
        writer.writeBatch();
        writer.writeBatch();
      }
    }
    assertThat(seen.build()).isEqualTo(frame);
    assertThat(frame(rewritten.toByteArray())).isEqualTo(Frame.concat(List.of(frame, frame)));
  }

  @Property(tries = 200, seed = "20261231", edgeCases = EdgeCasesMode.NONE)
  void blocksKeepAnySliceOfAFrame(@ForAll("frames") Frame frame) {
    int cut = frame.rowCount() / 3;
    var rows = Frames.unwrap(frame);
    assertThat(
            Frames.wrap(
                new Blocks()
                    .unpack(
                        frame.schema(),
                        List.of(
                            new Blocks().pack(rows, 0, cut),
                            new Blocks().pack(rows, cut, rows.size())))))
        .isEqualTo(frame);
  }

  @Property(tries = 200, seed = "20261231", edgeCases = EdgeCasesMode.NONE)
  void runsOfBlocksKeepEachRowAtItsPlace(@ForAll("frames") Frame frame) {
    int size = frame.rowCount();
    int[] reversed = IntStream.range(0, size).map(row -> size - 1 - row).toArray();
    var rows = Frames.unwrap(frame);
    byte[][] blocks =
        new Blocks().packRuns(rows, reversed, new int[] {0, size / 3, size / 3, size});
    assertThat(blocks[1]).isEmpty();
    List<byte[]> filled = Stream.of(blocks).filter(block -> block.length > 0).toList();
    assertThat(Frames.wrap(new Blocks().unpack(frame.schema(), filled)))
        .isEqualTo(Frames.wrap(rows.take(reversed)));
  }

  @Property(tries = 100, seed = "20261231", edgeCases = EdgeCasesMode.NONE)
  void aFrameLeftInItsBatchesActsAsOneThatIsJoined(@ForAll("frames") Frame some)
      throws IOException {
    Assume.that(some.rowCount() > 0);
    Frame batch = some.with(Column.ofLongs("n", LongStream.range(0, some.rowCount()).toArray()));
    List<Frame> batches = Collections.nCopies(1100 / batch.rowCount() + 1, batch);
    Frame joined = Frame.concat(batches);
    Frame chunked =
        Frames.wrap(
            ChunkedVector.inPlace(batch.schema(), Lists.transform(batches, Frames::unwrap)));
    assertThat(List.of(chunked, frame(bytes(chunked)))).containsOnly(joined);
    assertThat(chunked.slice(7, 1030).filter(row -> row.getLong("n") % 2 == 0))
        .isEqualTo(joined.slice(7, 1030).filter(row -> row.getLong("n") % 2 == 0));
    assertThat(chunked.longs("n")).isEqualTo(joined.longs("n"));
    assertThat(chunked.doubles("n")).isEqualTo(joined.doubles("n"));
  }

  @Test
  void arrowSeeksInOurFiles(@TempDir Path folder) throws IOException {
    Frame frame = Frame.row("a", 1.5, "b", List.of("x"), "c", LocalTime.NOON);
    Path file = folder.resolve("a.arrow");
    ArrowIpc.write(frame, file);
    try (BufferAllocator memory = new RootAllocator();
        ArrowFileReader reader = new ArrowFileReader(Files.newByteChannel(file), memory)) {
      assertThat(reader.loadRecordBatch(Iterables.getOnlyElement(reader.getRecordBlocks())))
          .isTrue();
      assertThat(reader.getVectorSchemaRoot().contentToTSVString())
          .isEqualTo("a\tb\tc\n1.5\t[\"x\"]\t43200000000000\n");
    }
    assertThat(ArrowIpc.read(file)).isEqualTo(frame);
  }

  private static byte[] written(FieldVector... vectors) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (VectorSchemaRoot root = VectorSchemaRoot.of(vectors);
        ArrowStreamWriter writer = new ArrowStreamWriter(root, null, out)) {
      root.setRowCount(1);
      writer.writeBatch();
    }
    return out.toByteArray();
  }

  @Test
  void theTypesThatPandasWritesAreReadOrRefusedByName() throws IOException {
    try (BufferAllocator memory = new RootAllocator()) {
      LargeVarCharVector text = new LargeVarCharVector("text", memory);
      text.setSafe(0, "large".getBytes(UTF_8));
      TimeStampNanoVector nanos = new TimeStampNanoVector("at", memory);
      nanos.setSafe(0, -1000);
      assertThat(frame(written(text, nanos)))
          .isEqualTo(
              Frame.row("text", "large", "at", LocalDateTime.parse("1969-12-31T23:59:59.999999")));
      nanos.setSafe(0, 1);
      assertThatThrownBy(() -> frame(written(nanos)))
          .hasMessageContaining("column `at`: row 0 has nanoseconds");
      UInt8Vector big = new UInt8Vector("big", memory);
      big.setSafe(0, -1);
      assertThat(frame(written(big)).column("big").get(0)).hasToString("18446744073709551615");
    }
  }

  @Test
  void whatIsCutShortOrIsNotArrowIsRefused() throws IOException {
    byte[] whole = bytes(Frame.row("a", List.of("text")));
    for (int length : List.of(0, 3, 20, whole.length - 12)) {
      assertThatThrownBy(() -> frame(Arrays.copyOf(whole, length)))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThatThrownBy(() -> frame("a,b\n1,2\n3,4\n".getBytes(UTF_8)))
        .hasMessageContaining("not Arrow");
  }
}
