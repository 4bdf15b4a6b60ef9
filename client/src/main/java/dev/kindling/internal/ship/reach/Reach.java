package dev.kindling.internal.ship.reach;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What a function can reach of the user's code, method by method and field by field.
 *
 * <p>A method is reached if reached code calls it, or if its class is instantiated and a call may
 * be dispatched to it. Outside code can call or inspect only the objects that {@link FlowAnalysis}
 * sees escape, and {@link Exposure} says what those need. Code finds values and values find code,
 * so the walk over the function's values adds to this until neither grows.
 */
public final class Reach {
  private final Hierarchy hierarchy;
  private final Set<String> imports;
  private final ShippedResources resources;
  private final Libraries libraries;
  private final Exposure exposure;
  private final Effects effects = new Effects();
  private final SortedMap<String, ClassUse> classes = new TreeMap<>();
  private final Deque<Hierarchy.Member> unscanned = new ArrayDeque<>();
  private final ValueUses values;
  private final StaticFields statics;
  private final FieldUses fields;
  private final MethodScanner scanner;
  private final Set<String> exports = new TreeSet<>();
  private String cause = "the function";

  /** The classes in {@code imports} lie in another loader, so their code is not followed. */
  public Reach(ClassPath classPath, Hierarchy hierarchy, Set<String> imports) {
    this.hierarchy = hierarchy;
    this.imports = imports;
    this.resources = new ShippedResources(classPath);
    this.exposure = new Exposure(this, hierarchy);
    this.libraries = new Libraries(classPath, resources, exposure::open);
    this.values = new ValueUses(this, classPath, hierarchy);
    this.statics = new StaticFields(this, classPath, hierarchy);
    this.fields = new FieldUses(this, hierarchy);
    this.scanner = new MethodScanner(this, classPath, hierarchy, resources);
  }

  /** Takes what the walk over the function's values finds. */
  public ValueUses values() {
    return values;
  }

  public StaticFields statics() {
    return statics;
  }

  public FieldUses fields() {
    return fields;
  }

  /** Follows all that has been added, to the end. */
  public void settle() {
    do {
      while (!unscanned.isEmpty()) {
        Hierarchy.Member next = unscanned.remove();
        cause = next.label();
        scanner.scan(next);
      }
      cause = "a library";
      libraries.settle();
      if (libraries.reflects()) {
        exposure.startReflecting();
      }
    } while (!unscanned.isEmpty());
    cause = "a value that travels";
  }

  /** Adds what the user named in {@code ship} and {@code shipResources}. */
  public void include(List<Class<?>> types, List<String> files) {
    cause = "ship(...)";
    types.forEach(type -> exposure.open(values.nameOf(type)));
    files.forEach(resources::require);
    cause = "the function";
  }

  boolean isShared(String name) {
    return imports.contains(name) || exports.contains(name);
  }

  public boolean isImported(Class<?> type) {
    return isImported(Type.getInternalName(type));
  }

  boolean isImported(String name) {
    return imports.contains(name);
  }

  /**
   * Shares the classes whose objects may leave a recipe with the function. Tells whether any are
   * new.
   */
  public boolean export(Reach function, Set<String> required) {
    return new Exports(this, function, hierarchy).extend(exports, required);
  }

  /** Takes in what a recipe's code may do with the objects that this function gives it. */
  public void learnFrom(Reach recipe) {
    Exports.informFunction(recipe, this, recipe.exports);
    settle();
  }

  /** All that has been found. */
  public ReachedCode result() {
    SortedMap<String, ReachedCode.ReachedClass> reached = new TreeMap<>();
    for (ClassUse use : classes.values()) {
      if (!imports.contains(use.type.name())) {
        Set<String> methods =
            use.methods.keySet().stream()
                .map(ParsedClass::key)
                .filter(key -> !use.withheld.containsKey(key))
                .collect(ImmutableSet.toImmutableSet());
        Set<String> sent =
            use.statics.keySet().stream()
                .filter(use::isSent)
                .collect(ImmutableSet.toImmutableSet());
        reached.put(
            use.type.name(),
            new ReachedCode.ReachedClass(
                use.type, methods, sent, Map.copyOf(use.withheld), use.initialized, use.why));
      }
    }
    return new ReachedCode(
        ImmutableSortedMap.copyOfSorted(reached),
        Set.copyOf(imports),
        ImmutableSet.copyOf(exports),
        ImmutableSortedMap.copyOfSorted(resources.files()),
        libraries.use(),
        ImmutableSet.copyOf(libraries.linkedUserClasses()),
        classes.values().stream().anyMatch(use -> use.opened),
        ImmutableSet.copyOf(statics.changed()),
        effects.purity(),
        effects.isSilent());
  }

  Collection<ClassUse> uses() {
    return List.copyOf(classes.values());
  }

  @Nullable ClassUse findUse(String name) {
    return classes.get(name);
  }

  /** What is being followed now, for people to read. */
  String cause() {
    return cause;
  }

  MethodScanner scanner() {
    return scanner;
  }

  Exposure exposure() {
    return exposure;
  }

  Libraries libraries() {
    return libraries;
  }

  /** Makes sure that a class can be loaded. */
  void type(String name) {
    if (name.startsWith("[")) {
      MethodFacts.reporting(this::type).mapDesc(name);
      return;
    }
    ParsedClass type = hierarchy.find(name);
    if (type != null) {
      use(type);
    } else {
      libraries.add(name);
    }
  }

  ClassUse use(ParsedClass type) {
    ClassUse use = classes.get(type.name());
    if (use == null) {
      use = new ClassUse(type, cause);
      classes.put(type.name(), use);
      add(use);
    }
    return use;
  }

  private void add(ClassUse use) {
    ParsedClass type = use.type;
    ClassNode node = type.node();
    type.parents().forEach(this::type);
    Stream.of(node.nestHostClass, node.outerClass).filter(Objects::nonNull).forEach(this::type);
    node.innerClasses.stream()
        .filter(inner -> inner.name.equals(node.name) && inner.outerName != null)
        .forEach(inner -> type(inner.outerName));
    if (ParsedClass.has(node.access, Opcodes.ACC_ABSTRACT)) {
      libraries.addService(node.name);
    }
    if (type.isEnum()) {
      // The JDK finds an enum's constants through values(), as in EnumMap and in annotations.
      keepIf(
          type,
          Need.CALLBACK,
          method -> method.name.equals("values") && method.desc.startsWith("()"));
      node.fields.stream()
          .filter(field -> ParsedClass.has(field.access, Opcodes.ACC_ENUM))
          .forEach(field -> statics.read(type, field, Need.CALLBACK));
    }
    if (type.hasNativeMethods()) {
      resources.addNativeLibraries(node.name);
      keepIf(type, Need.CERTAIN, method -> method.name.equals("<clinit>"));
      exposure.open(node.name);
    }
  }

  void instantiate(String name) {
    type(name);
    ClassUse use = classes.get(name);
    if (use == null || use.instantiated) {
      return;
    }
    use.instantiated = true;
    for (ParsedClass member : hierarchy.lineage(name)) {
      new LinkedHashMap<>(use(member).virtualCalls)
          .forEach((call, need) -> keepResolved(name, call, need));
    }
    exposure.instantiated(use);
  }

  void keepIf(ParsedClass type, Need need, Predicate<MethodNode> test) {
    type.node().methods.stream()
        .filter(test)
        .forEach(method -> keep(new Hierarchy.Member(type, method), need));
  }

  /** Keeps the methods by which a class implements a type that is not the user's. */
  void keepOverriding(String name, String foreign, Need need) {
    Predicate<String> overrides = hierarchy.overriding(foreign);
    Predicate<String> ofObject = hierarchy.overriding("java/lang/Object");
    for (ParsedClass type : hierarchy.lineage(name)) {
      for (MethodNode method : type.node().methods) {
        if (!ParsedClass.has(method.access, Opcodes.ACC_STATIC)
            && overrides.test(ParsedClass.key(method))) {
          Need level = ofObject.test(ParsedClass.key(method)) ? Need.POSSIBLE : need;
          hierarchy.resolve(name, method.name, method.desc).forEach(member -> keep(member, level));
        }
      }
    }
  }

  void keep(Hierarchy.Member member, Need need) {
    ClassUse use = use(member.owner());
    Need before = use.methods.get(member.method());
    if (before == null || !before.isAtLeast(need)) {
      use.methods.put(member.method(), need);
      unscanned.add(member);
    }
  }

  private void keepResolved(String receiver, Handle call, Need need) {
    hierarchy
        .resolve(receiver, call.getName(), call.getDesc())
        .forEach(member -> keep(member, need));
  }

  void call(Handle call, Need need) {
    type(call.getOwner());
    resources.noteCall(call);
    exposure.noteCall(call, need);
    if (libraries.reflectsItself(call.getOwner())) {
      exposure.noteReflectingCallee();
    }
    List<Hierarchy.Member> targets =
        hierarchy.resolve(call.getOwner(), call.getName(), call.getDesc());
    targets.forEach(target -> keep(target, need));
    effects.noteOutput(call, !targets.isEmpty());
    if (call.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
      instantiate(call.getOwner());
    }
    if (call.getTag() == Opcodes.H_INVOKESTATIC || call.getName().equals("<init>")) {
      targets.forEach(target -> statics.initialize(target.owner(), need));
    }
    if (targets.isEmpty()
        && need.isAtLeast(Need.CALLBACK)
        && hierarchy.find(call.getOwner()) == null) {
      effects.call(call);
    }
    ClassUse declared = classes.get(call.getOwner());
    if (declared == null || call.getTag() == Opcodes.H_INVOKESTATIC) {
      return;
    }
    if (targets.isEmpty()
        && !call.getName().matches("getClass|wait|notify|notifyAll|ordinal|name")) {
      // The method is inherited from outside, and may call back.
      exposure.escape(call.getOwner());
    }
    if (call.getTag() == Opcodes.H_INVOKEVIRTUAL || call.getTag() == Opcodes.H_INVOKEINTERFACE) {
      dispatch(declared, call, need);
    }
  }

  private void dispatch(ClassUse declared, Handle call, Need need) {
    Need before = declared.virtualCalls.get(call);
    if (before == null || !before.isAtLeast(need)) {
      declared.virtualCalls.put(call, need);
      for (ClassUse use : instancesOf(declared)) {
        keepResolved(use.type.name(), call, need);
      }
    }
  }

  /** The instantiated classes that are of a type. */
  List<ClassUse> instancesOf(ClassUse type) {
    return classes.values().stream()
        .filter(use -> use.instantiated && hierarchy.lineage(use.type.name()).contains(type.type))
        .toList();
  }
}
