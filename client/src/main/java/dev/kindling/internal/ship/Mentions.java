package dev.kindling.internal.ship;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** What a class file refers to, read from its constant pool alone. */
record Mentions(
    Set<String> types, Set<String> strings, boolean isAbstract, boolean hasNativeMethods) {
  private static final int UTF8_TAG = 1;
  private static final int CLASS_TAG = 7;
  private static final int STRING_TAG = 8;
  private static final Pattern IN_DESCRIPTOR =
      Pattern.compile("L([\\p{javaJavaIdentifierPart}/]+)[;<]");

  static Mentions of(byte[] classFile) {
    ClassReader reader = reader(classFile);
    Set<String> types = new HashSet<>();
    Set<String> strings = new HashSet<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int at = reader.getItem(i);
      int tag = at == 0 ? 0 : reader.readByte(at - 1);
      if (tag == CLASS_TAG && !reader.readUTF8(at, buffer).startsWith("[")) {
        types.add(reader.readUTF8(at, buffer));
      } else if (tag == STRING_TAG && reader.readUTF8(at, buffer).indexOf('.') > 0) {
        strings.add(reader.readUTF8(at, buffer));
      } else if (tag == UTF8_TAG
          && reader.readUnsignedShort(at) > 2
          && "(L[<".indexOf(classFile[at + 2]) >= 0) {
        IN_DESCRIPTOR
            .matcher(new String(classFile, at + 2, reader.readUnsignedShort(at), UTF_8))
            .results()
            .forEach(match -> types.add(match.group(1)));
      }
    }
    types.removeIf(
        type ->
            type.startsWith("java/")
                && !type.equals("java/util/ServiceLoader")
                && !type.equals("java/sql/DriverManager"));
    strings.removeIf(text -> text.length() > 200 || !CharMatcher.whitespace().matchesNoneOf(text));
    ClassNode outline = new ClassNode();
    reader.accept(outline, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return new Mentions(
        types,
        strings,
        (outline.access & Opcodes.ACC_ABSTRACT) != 0,
        outline.methods.stream().anyMatch(method -> (method.access & Opcodes.ACC_NATIVE) != 0));
  }

  /** The Java release that a class was compiled for. */
  static int release(byte[] classFile) {
    return ByteBuffer.wrap(classFile).getShort(6) - 44;
  }

  /** A reader that sees any newer class as one for Java 17, whose instructions are the same. */
  static ClassReader reader(byte[] classFile) {
    return new ClassReader(
        release(classFile) < 17
            ? classFile
            : ByteBuffer.wrap(classFile.clone()).putInt(4, Opcodes.V17).array());
  }
}
