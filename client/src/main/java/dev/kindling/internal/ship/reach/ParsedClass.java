package dev.kindling.internal.ship.reach;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** A class file, parsed once for all functions. Nothing may change its tree. Thread-safe. */
public final class ParsedClass {
  private static final Cache<ByteBuffer, ParsedClass> BY_CONTENT =
      CacheBuilder.newBuilder().softValues().maximumSize(5000).build();

  private final byte[] bytes;
  private final ClassNode node = new ClassNode();
  private final Map<String, MethodNode> methods = new LinkedHashMap<>();
  private final Map<MethodNode, MethodFacts> facts = new HashMap<>();

  private ParsedClass(byte[] bytes) {
    this.bytes = bytes;
    Mentions.reader(bytes).accept(node, ClassReader.SKIP_FRAMES);
    node.methods.forEach(method -> methods.put(key(method), method));
  }

  static ParsedClass of(byte[] bytes) {
    return BY_CONTENT
        .asMap()
        .computeIfAbsent(ByteBuffer.wrap(bytes), key -> new ParsedClass(bytes));
  }

  /** What tells a method from the others of its class. */
  public static String key(MethodNode method) {
    return method.name + method.desc;
  }

  public static boolean has(int access, int flags) {
    return (access & flags) != 0;
  }

  public ClassNode node() {
    return node;
  }

  /** A tree of the caller's own, to change. */
  public ClassNode copy() {
    ClassNode copy = new ClassNode();
    Mentions.reader(bytes).accept(copy, 0);
    return copy;
  }

  public String name() {
    return node.name;
  }

  /** The name for messages, without the wrapper that JShell puts round each snippet. */
  public String javaName() {
    return javaName(node.name);
  }

  public static String javaName(String internalName) {
    return internalName.replace('/', '.').replaceFirst("^REPL\\.\\$JShell\\$\\w+", "jshell");
  }

  public int release() {
    return Mentions.release(bytes);
  }

  public boolean isEnum() {
    return "java/lang/Enum".equals(node.superName);
  }

  public boolean isInterface() {
    return has(node.access, Opcodes.ACC_INTERFACE);
  }

  public boolean hasNativeMethods() {
    return node.methods.stream().anyMatch(method -> has(method.access, Opcodes.ACC_NATIVE));
  }

  public @Nullable MethodNode method(String name, String descriptor) {
    return methods.get(name + descriptor);
  }

  public @Nullable FieldNode field(String name) {
    for (FieldNode field : node.fields) {
      if (field.name.equals(name)) {
        return field;
      }
    }
    return null;
  }

  public List<String> parents() {
    return Stream.concat(Stream.ofNullable(node.superName), node.interfaces.stream()).toList();
  }

  /** ASM's analyzer writes an index into the tree, so only one thread may use it at a time. */
  public synchronized MethodFacts facts(MethodNode method) {
    return facts.computeIfAbsent(method, key -> MethodFacts.of(node.name, method));
  }
}
