package dev.kindling.internal.polyglot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;

/** A SHA-256 of texts and bytes, in which no two sequences of them run together. */
final class Digest {
  private final MessageDigest sum;

  Digest() {
    try {
      sum = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  void add(byte[] bytes) {
    sum.update(ByteBuffer.allocate(4).putInt(bytes.length).array());
    sum.update(bytes);
  }

  void add(String text) {
    add(text.getBytes(UTF_8));
  }

  void add(Map<String, byte[]> files) {
    files.forEach(
        (name, content) -> {
          add(name);
          add(content);
        });
  }

  String finish() {
    return HexFormat.of().formatHex(sum.digest());
  }
}
