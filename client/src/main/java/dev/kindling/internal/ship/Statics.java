package dev.kindling.internal.ship;

import com.google.common.base.Throwables;
import dev.kindling.internal.util.Reflection;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The static fields that a function reads, whose values must travel with it. */
final class Statics {
  /** What may be built again on the cluster, since it holds no state that a program changes. */
  private static final Pattern REBUILDABLE =
      Pattern.compile(
          "org\\.slf4j\\.Logger|java\\.util\\.logging\\.Logger|java\\.lang\\.System\\$Logger|org\\.apache\\.(logging\\.log4j\\.Logger|commons\\.logging\\.Log)"
              + "|java\\.time\\.format\\.DateTimeFormatter|java\\.nio\\.charset\\.Charset|java\\.net\\.http\\.HttpClient|com\\.google\\.gson\\.Gson"
              + "|java\\.util\\.(HexFormat|Base64\\$(En|De)coder)");

  /** A static field, or with a target a field of an enum constant. */
  record Value(
      java.lang.reflect.Field field,
      @Nullable Object target,
      @Nullable Object value,
      boolean recomputed) {
    String owner() {
      return field.getDeclaringClass().getName();
    }
  }

  private record Name(String owner, String field) {}

  private final ClassPath classPath;
  private final Hierarchy hierarchy;
  private final Consumer<Hierarchy.Member> keep;
  private final Set<Name> read = new LinkedHashSet<>();
  private final Set<Name> written = new HashSet<>();
  private final Map<Name, List<Value>> values = new HashMap<>();
  private final Set<String> searched = new HashSet<>();
  private final Set<Name> settings = new HashSet<>();
  private final Set<Handle> staticCalls = new HashSet<>();

  Statics(ClassPath classPath, Hierarchy hierarchy, Consumer<Hierarchy.Member> keep) {
    this.classPath = classPath;
    this.hierarchy = hierarchy;
    this.keep = keep;
  }

  void access(UserClass type, FieldNode field, int opcode, boolean inInitializer) {
    Name name = new Name(type.node.name, field.name);
    boolean changeable = !UserClass.has(field.access, Opcodes.ACC_FINAL);
    if (opcode == Opcodes.PUTSTATIC && !inInitializer) {
      written.add(name);
    }
    boolean fromInitializer =
        UserClass.has(field.access, Opcodes.ACC_ENUM)
            || (type.keepsInitializer() && UserClass.has(field.access, Opcodes.ACC_SYNTHETIC));
    if ((opcode == Opcodes.GETSTATIC && !fromInitializer)
        || (opcode == Opcodes.GETFIELD && type.isEnum() && changeable)) {
      read.add(name);
    }
  }

  void addLibraryField(String owner, String name) {
    if (!classPath.isShippedWhole(classPath.root(owner))) {
      Arrays.stream(classPath.load(owner).getDeclaredFields())
          .filter(field -> field.getName().equals(name) && !Modifier.isFinal(field.getModifiers()))
          .forEach(field -> read.add(new Name(owner, name)));
    }
  }

  /**
   * A library initializes itself on the cluster. But where the user's code assigns one of its
   * static fields, directly or through a static setter, that field travels like the user's own.
   */
  void findLibrarySettings(Collection<UserClass> reached, Libraries libraries) {
    if (libraries.classes().isEmpty()) {
      return;
    }
    List<String> callers =
        StackWalker.getInstance()
            .walk(frames -> frames.map(frame -> frame.getClassName().replace('.', '/')).toList());
    Stream.concat(reached.stream().map(type -> type.node.name), callers.stream())
        .filter(searched::add)
        .flatMap(name -> hierarchy.find(name).stream())
        .flatMap(type -> type.node.methods.stream())
        .forEach(
            method -> {
              Instructions.fields(method)
                  .filter(at -> at.getOpcode() == Opcodes.PUTSTATIC)
                  .forEach(at -> settings.add(new Name(at.owner, at.name)));
              Instructions.calls(method).stream()
                  .filter(
                      call ->
                          call.getTag() == Opcodes.H_INVOKESTATIC
                              && !call.getDesc().startsWith("()"))
                  .forEach(staticCalls::add);
            });
    for (Handle call : List.copyOf(staticCalls)) {
      if (libraries.classes().contains(call.getOwner())) {
        staticCalls.remove(call);
        new UserClass(classPath.bytes(call.getOwner()))
            .method(call.getName(), call.getDesc()).stream()
                .flatMap(Instructions::fields)
                .filter(Statics::storesArgument)
                .forEach(at -> settings.add(new Name(at.owner, at.name)));
      }
    }
    settings.stream()
        .filter(name -> libraries.classes().contains(name.owner()))
        .forEach(name -> addLibraryField(name.owner(), name.field()));
  }

  private static boolean storesArgument(FieldInsnNode at) {
    AbstractInsnNode source = at.getPrevious();
    while (source instanceof TypeInsnNode
        || (source instanceof MethodInsnNode call
            && call.name.matches("requireNonNull|checkNotNull|valueOf|copyOf"))) {
      source = source.getPrevious();
    }
    return at.getOpcode() == Opcodes.PUTSTATIC && source instanceof VarInsnNode;
  }

  int count() {
    return read.size();
  }

  boolean areWritten() {
    return !written.isEmpty();
  }

  /** The values now, in the order to set them: plain ones first, since others may need them. */
  List<Value> values() {
    return List.copyOf(read).stream()
        .sorted(Comparator.comparing(Name::owner).thenComparing(Name::field))
        .flatMap(name -> values.computeIfAbsent(name, this::take).stream())
        .sorted(
            Comparator.comparing((Value value) -> value.field().getDeclaringClass().isEnum())
                .thenComparing(Value::recomputed)
                .thenComparing(value -> !isPlain(value.value())))
        .toList();
  }

  private static boolean isPlain(@Nullable Object value) {
    return value == null || value.getClass().getClassLoader() == null;
  }

  private List<Value> take(Name name) {
    Class<?> owner = classPath.load(name.owner());
    try {
      var field = owner.getDeclaredField(name.field());
      if (!Modifier.isStatic(field.getModifiers())) {
        return !owner.isEnum()
            ? List.of()
            : Arrays.stream(owner.getEnumConstants())
                .map(constant -> new Value(field, constant, Reflection.get(field, constant), false))
                .toList();
      }
      UserClass type = hierarchy.find(name.owner()).orElse(null);
      boolean fixed = Modifier.isFinal(field.getModifiers());
      if (type != null && type.hasNativeMethods() && (fixed || written.contains(name))) {
        return List.of();
      }
      Object value = Reflection.get(field, null);
      if (type != null && type.keepsInitializer() && fixed && !(value instanceof Serializable)) {
        return List.of();
      }
      Optional<MethodNode> initializer =
          type != null && fixed && isRebuildable(field, value)
              ? Initializers.extract(type, name.field(), hierarchy)
              : Optional.empty();
      initializer.ifPresent(
          method -> keep.accept(new Hierarchy.Member(Objects.requireNonNull(type), method)));
      return List.of(new Value(field, null, value, initializer.isPresent()));
    } catch (NoSuchFieldException | LinkageError e) {
      throw new Unshippable(
          "the static field "
              + owner.getName()
              + "."
              + name.field()
              + " could not be read here: "
              + Throwables.getRootCause(e)
              + "\n  To build its value on the cluster instead, wrap it in a PerExecutor.",
          e);
    }
  }

  private static boolean isRebuildable(java.lang.reflect.Field field, @Nullable Object value) {
    return value != null
        && (value.getClass().isHidden()
            || value.getClass() == Object.class
            || value instanceof ThreadLocal
            || REBUILDABLE.matcher(field.getType().getName()).matches());
  }
}
