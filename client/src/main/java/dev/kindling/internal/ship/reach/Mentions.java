package dev.kindling.internal.ship.reach;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * What a class file refers to, read from its constant pool alone.
 *
 * @param classNames its strings that look like the names of classes, with slashes
 * @param resourceNames its strings that look like the names of resources
 * @param objectFields the fields that it uses whose values are objects, as if they were static
 * @param reflects whether it looks at the members of classes
 */
public record Mentions(
    Set<String> types,
    Set<String> classNames,
    Set<String> resourceNames,
    Set<Handle> objectFields,
    boolean isAbstract,
    boolean hasNativeMethods,
    boolean reflects) {
  private static final int UTF8_TAG = 1;
  private static final int CLASS_TAG = 7;
  private static final int STRING_TAG = 8;
  private static final int FIELD_TAG = 9;
  private static final int METHOD_TAG = 10;
  private static final Pattern IN_DESCRIPTOR =
      Pattern.compile("L([\\p{javaJavaIdentifierPart}/]+)[;<]");
  private static final Pattern CLASS_NAME = Pattern.compile(".*\\.[A-Z][\\w$]*");
  private static final Pattern RESOURCE = Pattern.compile("/?([\\w.-]+/)+[\\w.-]+\\.\\w+");
  private static final Pattern REFLECTION =
      Pattern.compile(
          "java/lang/Class\\.(newInstance|get(Declared)?(Method|Field|Constructor)s?|getRecordComponents)|java/beans/Introspector\\..*|java/io/Object(In|Out)putStream\\.<init>");

  public static Mentions of(byte[] classFile) {
    ClassReader reader = reader(classFile);
    Set<String> types = new HashSet<>();
    List<String> strings = new ArrayList<>();
    Set<Handle> fields = new LinkedHashSet<>();
    boolean reflects = false;
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int at = reader.getItem(i);
      int tag = at == 0 ? 0 : reader.readByte(at - 1);
      if (tag == CLASS_TAG && !reader.readUTF8(at, buffer).startsWith("[")) {
        types.add(reader.readUTF8(at, buffer));
      } else if (tag == STRING_TAG) {
        strings.add(reader.readUTF8(at, buffer));
      } else if (tag == FIELD_TAG || tag == METHOD_TAG) {
        String owner = reader.readClass(at, buffer);
        int member = reader.getItem(reader.readUnsignedShort(at + 2));
        String name = reader.readUTF8(member, buffer);
        if (tag == METHOD_TAG) {
          reflects |= owner.startsWith("java/") && REFLECTION.matcher(owner + "." + name).matches();
        } else if (reader.readUTF8(member + 2, buffer).length() > 1) {
          fields.add(
              new Handle(
                  Opcodes.H_GETSTATIC, owner, name, reader.readUTF8(member + 2, buffer), false));
        }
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
    strings.removeIf(text -> text.length() > 200 || text.indexOf('.') <= 0);
    ClassNode outline = new ClassNode();
    reader.accept(outline, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return new Mentions(
        types,
        classNames(strings),
        resourceNames(strings),
        fields,
        (outline.access & Opcodes.ACC_ABSTRACT) != 0,
        outline.methods.stream().anyMatch(method -> (method.access & Opcodes.ACC_NATIVE) != 0),
        reflects);
  }

  private static Set<String> classNames(List<String> strings) {
    return strings.stream()
        .filter(
            text ->
                javax.lang.model.SourceVersion.isName(text) && CLASS_NAME.matcher(text).matches())
        .map(text -> text.replace('.', '/'))
        .collect(Collectors.toSet());
  }

  private static Set<String> resourceNames(List<String> strings) {
    return strings.stream()
        .filter(
            text ->
                RESOURCE.matcher(text).matches()
                    && !text.contains("META-INF/")
                    && !text.endsWith(".class"))
        .map(text -> text.replaceFirst("^/", ""))
        .collect(Collectors.toSet());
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
