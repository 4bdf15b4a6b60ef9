package dev.kindling.internal.ship.reach;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.LambdaSite;
import java.io.Externalizable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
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
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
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
  private final ClassPath classPath;
  private final Hierarchy hierarchy;
  private final Set<String> imports;
  private final ShippedResources resources;
  private final Libraries libraries;
  private final Exposure exposure;
  private final Effects effects = new Effects();
  private final SortedMap<String, ClassUse> classes = new TreeMap<>();
  private final Deque<Hierarchy.Member> unscanned = new ArrayDeque<>();
  private final Set<String> writtenArrays = new HashSet<>();
  private final Set<String> writtenStatics = new TreeSet<>();
  private final Set<Handle> foreignStatics = new LinkedHashSet<>();
  private final Set<String> exports = new TreeSet<>();
  private String cause = "the function";
  private boolean assignsStatics;
  private int initializersRun;

  /** The classes in {@code imports} lie in another loader, so their code is not followed. */
  public Reach(ClassPath classPath, Hierarchy hierarchy, Set<String> imports) {
    this.classPath = classPath;
    this.hierarchy = hierarchy;
    this.imports = imports;
    this.resources = new ShippedResources(classPath);
    this.exposure = new Exposure(this, hierarchy);
    this.libraries = new Libraries(classPath, resources, exposure::open);
  }

  /** A static field whose value is wanted, and the first method that reads it. */
  public record WantedStatic(Field field, Need need, String reader) {}

  /** Follows all that has been added, to the end. */
  public void settle() {
    do {
      while (!unscanned.isEmpty()) {
        scan(unscanned.remove());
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
    types.forEach(type -> exposure.open(nameOf(type)));
    files.forEach(resources::require);
    cause = "the function";
  }

  /** Notes an object whose methods, those of the given interfaces, Kindling itself calls. */
  public void entryPoint(Class<?> type) {
    String name = nameOf(type);
    instantiate(name);
    hierarchy.foreignParents(name).stream()
        .filter(parent -> parent.startsWith("dev/kindling/"))
        .forEach(parent -> keepOverriding(name, parent, Need.CERTAIN));
  }

  /** Notes an object among the function's values. */
  public void instance(Class<?> type) {
    String name = nameOf(type);
    instantiate(name);
    hierarchy.lineage(name).forEach(member -> use(member).initialized = true);
  }

  /** Notes an object that a value outside the user's classes holds. */
  public void escapedInstance(Class<?> type) {
    exposure.escape(nameOf(innermost(type)));
  }

  /** Notes a class that must be loadable, and nothing more. */
  public void mention(Class<?> type) {
    if (!innermost(type).isPrimitive()) {
      type(nameOf(innermost(type)));
    }
  }

  /** Notes a {@code Class} among the function's values. */
  public void classValue(Class<?> type) {
    if (!innermost(type).isPrimitive()) {
      exposure.literal(nameOf(innermost(type)));
    }
  }

  /** Notes a reflective member or a proxy among the function's values. */
  public void reflectiveValue(Class<?> type) {
    exposure.startReflecting();
    exposure.open(nameOf(type));
  }

  /** Notes a string among the function's values, which may name a class or a resource. */
  public void stringValue(String text, Class<?> near) {
    name(text, Type.getInternalName(near));
  }

  /** Notes an object whose serialization methods are used to copy it. */
  public void serialHooks(Class<?> type) {
    for (ParsedClass member : hierarchy.lineage(nameOf(type))) {
      boolean external = Externalizable.class.isAssignableFrom(type);
      keepIf(
          member,
          Need.CERTAIN,
          method ->
              method.name.matches("readObject|readResolve|readExternal")
                  || (external && ParsedClass.key(method).equals("<init>()V")));
      keepIf(member, Need.CALLBACK, method -> method.name.equals("validateObject"));
    }
  }

  /** Notes a lambda among the function's values. */
  public void lambda(LambdaSite site, Need need) {
    Handle body =
        new Handle(
            site.kind(),
            site.owner(),
            site.name(),
            site.descriptor(),
            site.kind() == Opcodes.H_INVOKEINTERFACE);
    if (classPath.owner(site.owner()) == ClassPath.Owner.CLIENT) {
      throw usesClient("the function", body);
    }
    type(site.host());
    site.markers().forEach(this::instantiate);
    instantiate(Type.getReturnType(site.factory()).getInternalName());
    Remapper types = MethodFacts.reporting(this::type);
    Stream.concat(
            site.erased().stream(),
            Stream.of(site.factory(), site.instantiated(), site.descriptor()))
        .forEach(types::mapMethodDesc);
    Flows flows = new Flows();
    FlowAnalysis.lambda(
        flows, Type.getReturnType(site.factory()), Type.getArgumentTypes(site.factory()), body);
    call(body, need);
    follow(flows);
  }

  /** The static fields whose values are wanted, the surest first. */
  public List<WantedStatic> wantedStatics() {
    List<WantedStatic> wanted = new ArrayList<>();
    for (ClassUse use : classes.values()) {
      for (var entry : use.statics.entrySet()) {
        if (use.isSent(entry.getKey()) && !imports.contains(use.type.name())) {
          Field field = DeepAccess.field(classPath.load(use.type.name()), entry.getKey());
          // A class with native methods runs its initializer on the cluster, to load its library.
          if (!use.type.hasNativeMethods()
              || !(Modifier.isFinal(field.getModifiers())
                  || use.writtenFields.contains(field.getName()))) {
            wanted.add(
                new WantedStatic(
                    field,
                    entry.getValue(),
                    Objects.requireNonNull(use.staticReaders.get(entry.getKey()))));
          }
        }
      }
    }
    wanted.sort(Comparator.comparing(field -> !field.need().isAtLeast(Need.CALLBACK)));
    return wanted;
  }

  /** Leaves a static field behind. Reading it on the cluster fails with the reason. */
  public void withhold(Field field, String reason) {
    use(classPath.parse(Type.getInternalName(field.getDeclaringClass())))
        .withheld
        .put(field.getName(), reason);
  }

  /** The static fields that reached code reads and that another loader's classes declare. */
  public Set<Handle> foreignStatics() {
    return foreignStatics;
  }

  /** Whether any code can read an instance field of one of the user's classes. */
  public boolean isRead(Field field, Class<?> instanceOf) {
    ClassUse owner = classes.get(Type.getInternalName(field.getDeclaringClass()));
    return isVisibleToOthers(instanceOf)
        || (owner != null
            && (owner.fields.contains(field.getName()) || isShared(owner.type.name())));
  }

  /** Whether any code can assign an instance field of one of the user's classes. */
  public boolean isWritten(Field field, Class<?> instanceOf) {
    ClassUse owner = classes.get(Type.getInternalName(field.getDeclaringClass()));
    return !Modifier.isFinal(field.getModifiers())
        && (isVisibleToOthers(instanceOf)
            || (owner != null && owner.writtenFields.contains(field.getName())));
  }

  /** Whether reflection, or the code of another loader, can get at all fields of a class. */
  public boolean isVisibleToOthers(Class<?> type) {
    ClassUse use = classes.get(Type.getInternalName(type));
    return use != null && (use.reflected || isShared(use.type.name()));
  }

  private boolean isShared(String name) {
    return imports.contains(name) || exports.contains(name);
  }

  public boolean isImported(Class<?> type) {
    return imports.contains(Type.getInternalName(type));
  }

  /** Whether any code can write an array of this type that it did not make. */
  public boolean isArrayWritten(Class<?> arrayType) {
    return writtenArrays.contains(Type.getDescriptor(arrayType));
  }

  /** Whether any code can assign a static field of the user's. */
  public boolean assignsStatics() {
    return assignsStatics || exposure.reflectsOnFields();
  }

  /** A number that grows when a static initializer may have changed the program's values. */
  public int initializersRun() {
    return initializersRun;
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
        Set<String> statics =
            use.statics.keySet().stream()
                .filter(use::isSent)
                .collect(ImmutableSet.toImmutableSet());
        reached.put(
            use.type.name(),
            new ReachedCode.ReachedClass(
                use.type, methods, statics, Map.copyOf(use.withheld), use.initialized, use.why));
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
        ImmutableSet.copyOf(writtenStatics),
        effects.purity());
  }

  private String nameOf(Class<?> type) {
    classPath.see(type);
    return Type.getInternalName(type);
  }

  private static Class<?> innermost(Class<?> type) {
    return type.isArray() ? innermost(type.getComponentType()) : type;
  }

  Collection<ClassUse> uses() {
    return List.copyOf(classes.values());
  }

  @Nullable ClassUse findUse(String name) {
    return classes.get(name);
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
          .forEach(field -> readStatic(type, field, Need.CALLBACK));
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

  /**
   * Runs a class's static initializer here, as calling the function here would, so that its effect
   * is among the values that travel.
   */
  void initialize(ParsedClass type, Need need) {
    ClassUse use = use(type);
    if (use.initialized || need == Need.SPARE) {
      return;
    }
    List<ParsedClass> lineage = hierarchy.lineage(type.name());
    if (lineage.stream().anyMatch(member -> member.method("<clinit>", "()V") != null)) {
      try {
        Class<?> loaded = classPath.load(type.name());
        Class.forName(loaded.getName(), true, loaded.getClassLoader());
        initializersRun++;
      } catch (ClassNotFoundException | LinkageError e) {
        if (need == Need.POSSIBLE) {
          return;
        }
        throw new Unshippable(
            "the static fields of "
                + type.javaName()
                + " could not be read here: "
                + Throwables.getRootCause(e)
                + "\n  To build a value on the cluster instead, wrap it in a PerExecutor.",
            e);
      }
    }
    lineage.forEach(member -> use(member).initialized = true);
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

  private void scan(Hierarchy.Member member) {
    ClassUse use = use(member.owner());
    Need need = Objects.requireNonNull(use.methods.get(member.method()));
    cause = member.label();
    if (imports.contains(use.type.name())) {
      MethodFacts.reporting(this::type).mapMethodDesc(member.method().desc);
      return;
    }
    MethodFacts facts = use.type.facts(member.method());
    for (Handle used : Iterables.concat(facts.calls(), facts.fields())) {
      if (used.getOwner().startsWith("dev/kindling/")
          && classPath.owner(used.getOwner()) == ClassPath.Owner.CLIENT) {
        Unshippable refusal = usesClient(use.type.javaName() + "." + member.method().name, used);
        if (need == Need.CERTAIN) {
          throw refusal;
        }
        use.withheld.put(ParsedClass.key(member.method()), refusal.getMessage());
        return;
      }
    }
    if (need == Need.SPARE && holdsConstant(use.type, facts)) {
      use.withheld.put(ParsedClass.key(member.method()), "");
      return;
    }
    use.withheld.remove(ParsedClass.key(member.method()));
    facts.types().forEach(this::type);
    facts.created().forEach(this::instantiate);
    facts.calls().forEach(call -> call(call, need));
    facts.fields().forEach(field -> access(field, need, member.method().name.equals("<clinit>")));
    facts.strings().forEach(text -> name(text, use.type.name()));
    follow(facts.flows());
    if (need != Need.SPARE) {
      facts.flows().changedStatics().forEach(this::noteChanged);
    }
    if (need != Need.CERTAIN
        && Type.getReturnType(member.method().desc).getSort() == Type.ARRAY
        && !member.method().name.equals("values")) {
      // Its caller may be a library.
      writtenArrays.add(Type.getReturnType(member.method().desc).getDescriptor());
    }
  }

  /**
   * The compiler copies a constant field's text into the methods that read it, and it may be
   * secret.
   */
  private boolean holdsConstant(ParsedClass type, MethodFacts facts) {
    return Stream.of(
            type,
            hierarchy.find(Objects.requireNonNullElse(type.node().nestHostClass, type.name())))
        .flatMap(owner -> owner == null ? Stream.empty() : owner.node().fields.stream())
        .anyMatch(
            field ->
                field.value instanceof String constant
                    && facts.strings().stream().anyMatch(text -> text.contains(constant)));
  }

  private void noteChanged(Handle field) {
    ParsedClass owner = hierarchy.ownerOf(field);
    if (owner != null) {
      writtenStatics.add(owner.name() + "." + field.getName());
    }
  }

  private void follow(Flows flows) {
    for (Flows.Widening widening : flows.widenings()) {
      if (hierarchy.find(widening.declared()) == null || imports.contains(widening.declared())) {
        exposure.escape(widening.actual());
      }
    }
    flows.literals().forEach(exposure::literal);
    writtenArrays.addAll(flows.writtenArrays());
    for (Flows.PassedArray passed : flows.passedArrays()) {
      Handle callee = passed.callee();
      List<Hierarchy.Member> targets =
          hierarchy.resolve(callee.getOwner(), callee.getName(), callee.getDesc());
      if (targets.isEmpty()
          || targets.stream()
              .anyMatch(
                  target ->
                      ParsedClass.has(target.method().access, Opcodes.ACC_NATIVE)
                          || imports.contains(target.owner().name()))) {
        writtenArrays.add(passed.descriptor());
      }
    }
    for (Handle field : flows.writtenFields()) {
      ParsedClass owner = hierarchy.ownerOf(field);
      if (owner != null) {
        use(owner).writtenFields.add(field.getName());
      }
    }
  }

  /** Follows a string that may name a class or a resource. */
  private void name(String text, String near) {
    resources.mention(text, near);
    if ((text.indexOf('.') > 0 || near.indexOf('/') < 0)
        && javax.lang.model.SourceVersion.isName(text)) {
      exposure.namedInString(text.replace('.', '/'));
    }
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
    if (call.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
      instantiate(call.getOwner());
    }
    if (call.getTag() == Opcodes.H_INVOKESTATIC || call.getName().equals("<init>")) {
      targets.forEach(target -> initialize(target.owner(), need));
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

  private void access(Handle access, Need need, boolean inInitializer) {
    ParsedClass owner = hierarchy.ownerOf(access);
    if (access.getTag() == Opcodes.H_GETSTATIC
        && (owner == null || imports.contains(owner.name()))) {
      foreignStatics.add(access);
    }
    if (owner == null) {
      return;
    }
    switch (access.getTag()) {
      case Opcodes.H_GETFIELD -> use(owner).fields.add(access.getName());
      case Opcodes.H_GETSTATIC -> {
        // No guard can be put before a read of another loader's field, so that must be sent.
        boolean unguarded = imports.contains(owner.name()) && !need.isAtLeast(Need.CALLBACK);
        readStatic(
            owner,
            Objects.requireNonNull(owner.field(access.getName())),
            unguarded ? Need.CALLBACK : need);
      }
      case Opcodes.H_PUTSTATIC -> {
        initialize(owner, need);
        if (!inInitializer) {
          assignsStatics = true;
          use(owner).writtenFields.add(access.getName());
        }
      }
      default -> use(owner);
    }
  }

  void readStatic(ParsedClass owner, FieldNode field, Need asked) {
    // The compiler's own tables, as for a switch on an enum, hold nothing of the user's.
    Need need =
        asked == Need.SPARE && ParsedClass.has(field.access, Opcodes.ACC_SYNTHETIC)
            ? Need.POSSIBLE
            : asked;
    initialize(owner, need);
    ClassUse use = use(owner);
    if (use.initialized) {
      MethodFacts.reporting(this::type).mapDesc(field.desc);
      use.statics.merge(field.name, need, (a, b) -> a.isAtLeast(b) ? a : b);
      use.staticReaders.putIfAbsent(field.name, cause);
      if (need.isAtLeast(Need.CALLBACK)) {
        use.withheld.remove(field.name);
      }
    }
  }

  private static Unshippable usesClient(String where, Handle used) {
    return new Unshippable(
        where
            + " calls "
            + used.getOwner().replaceFirst(".*/", "")
            + "."
            + used.getName()
            + ", but Kindling's client does not exist on the cluster."
            + "\n  A function sees only frames. Collect what it needs beforehand and capture that Frame, or join it to the table.");
  }
}
