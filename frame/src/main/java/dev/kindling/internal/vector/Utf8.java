package dev.kindling.internal.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.DataType.Simple;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.stream.IntStream;

/** Finds the strings whose bytes a Java string cannot hold. */
public final class Utf8 {
  private Utf8() {}

  /** Whether every string in a row, at any depth, is valid UTF-8. */
  public static boolean isValid(Vector vector, int row) {
    if (vector.isNull(row)) {
      return true;
    }
    if (vector instanceof ChunkedVector chunks) {
      int part = chunks.partOf(row);
      return isValid(chunks.part(part), row - chunks.start(part));
    }
    if (vector instanceof ListVector list) {
      return IntStream.range(list.offsets()[row], list.offsets()[row + 1])
          .allMatch(i -> isValid(list.child(), i));
    }
    if (vector instanceof StructVector struct) {
      return IntStream.range(0, struct.schema().size())
          .allMatch(i -> isValid(struct.child(i), row));
    }
    try {
      if (vector instanceof BytesVector text && vector.type() == Simple.STRING) {
        UTF_8.newDecoder().decode(ByteBuffer.wrap(text.bytesAt(row)));
      }
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }
}
