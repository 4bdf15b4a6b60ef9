package dev.kindling.internal.ship;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnnotationRemapper;
import org.objectweb.asm.commons.MethodRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * What a function can reach of the user's code, method by method. A method is kept if kept code
 * calls it, or if its class is instantiated and a call may be dispatched to it.
 */
final class Reach {
  private static final Pattern SERIALIZATION_HOOK =
      Pattern.compile("readObject(NoData)?|writeObject|readResolve|writeReplace");
  private static final Pattern BEAN_METHOD =
      Pattern.compile("<init>|(get|is|set)[A-Z].*|valueOf|of|fromString");

  private final ClassPath classPath;
  private final Hierarchy hierarchy;
  private final Libraries libraries;
  private final ShippedResources resources;
  private final Statics statics;
  private final SortedMap<String, UserClass> classes = new TreeMap<>();
  private final Set<String> clientTypes = new TreeSet<>();
  private final Set<String> enclosing = new HashSet<>();
  private final SetMultimap<String, Handle> virtualCalls = LinkedHashMultimap.create();
  private final Deque<Hierarchy.Member> unscanned = new ArrayDeque<>();
  private boolean callsByName;
  private int capturedStrings;

  Reach(ClassPath classPath) {
    this.classPath = classPath;
    this.hierarchy = new Hierarchy(classPath);
    this.resources = new ShippedResources(classPath);
    this.libraries = new Libraries(classPath, resources, this::whole);
    this.statics = new Statics(classPath, hierarchy, this::keep);
  }

  ClassPath classPath() {
    return classPath;
  }

  Hierarchy hierarchy() {
    return hierarchy;
  }

  Libraries libraries() {
    return libraries;
  }

  ShippedResources resources() {
    return resources;
  }

  Statics statics() {
    return statics;
  }

  Collection<UserClass> classes() {
    return classes.values();
  }

  /** Kindling's client types that signatures mention. Empty classes stand in for them. */
  Set<String> clientTypes() {
    return clientTypes;
  }

  /** Follows all that has been added, to the end. */
  void settle() {
    do {
      while (!unscanned.isEmpty()) {
        scan(unscanned.remove());
      }
      libraries.settle();
      statics.findLibrarySettings(classes.values(), libraries);
    } while (!unscanned.isEmpty());
  }

  void include(Class<?> type) {
    classPath.see(type);
    whole(Type.getInternalName(type));
  }

  /** Notes a class in which a lambda or an inner class was written. */
  void markEnclosing(String name) {
    enclosing.add(name);
    type(name);
  }

  /** Whether a class's instance is captured only because the function was written inside it. */
  boolean isEnclosing(String name) {
    return hierarchy.lineage(name).stream().anyMatch(type -> enclosing.contains(type.node.name));
  }

  void lambda(SerializedLambda lambda) {
    markEnclosing(lambda.getCapturingClass());
    // The JDK calls this method to rebuild the lambda. It names all lambdas of its class, but
    // links only the one that it is asked for, so it is kept without being followed.
    hierarchy
        .find(lambda.getCapturingClass())
        .ifPresent(
            type ->
                type.node.methods.stream()
                    .filter(method -> method.name.equals("$deserializeLambda$"))
                    .forEach(type.keptMethods::add));
    instantiate(lambda.getFunctionalInterfaceClass());
    Remapper types = Instructions.reporting(this::type);
    Stream.of(lambda.getInstantiatedMethodType(), lambda.getImplMethodSignature())
        .forEach(types::mapMethodDesc);
    if (classPath.owner(lambda.getImplClass()) == ClassPath.Owner.CLIENT) {
      throw usesClient("the function", lambda.getImplClass(), lambda.getImplMethodName());
    }
    call(
        new Handle(
            lambda.getImplMethodKind(),
            lambda.getImplClass(),
            lambda.getImplMethodName(),
            lambda.getImplMethodSignature(),
            false));
  }

  /** Notes an object in the function's stream. */
  void serializedInstance(Class<?> type) {
    String name = Type.getInternalName(type);
    if (isEnclosing(name)) {
      instantiate(name);
      keepSerialForm(name);
    } else {
      reflect(name);
    }
  }

  /** Keeps what Java's serialization needs to read the class as the client would write it. */
  private void keepSerialForm(String name) {
    for (UserClass member : hierarchy.lineage(name)) {
      member.versioned = true;
      keepInstanceFields(member);
      member
          .field("serialPersistentFields")
          .ifPresent(
              field ->
                  field(
                      new FieldInsnNode(
                          Opcodes.GETSTATIC, member.node.name, field.name, field.desc),
                      false));
      keepIf(
          member,
          method ->
              SERIALIZATION_HOOK.matcher(method.name).matches()
                  || (method.name.equals("<init>") && member.node.recordComponents != null));
      keepIfHarmless(member, method -> method.name.equals("<init>") && method.desc.equals("()V"));
    }
  }

  /** Makes sure that a class can be loaded. */
  void type(String name) {
    if (name.startsWith("[")) {
      Instructions.reporting(this::type).mapDesc(name);
      return;
    }
    switch (classPath.owner(name)) {
      case CLIENT -> clientTypes.add(name);
      case USER -> add(hierarchy.find(name).orElseThrow());
      default -> libraries.add(name);
    }
  }

  private void add(UserClass type) {
    if (classes.putIfAbsent(type.node.name, type) != null) {
      return;
    }
    ClassNode node = type.node;
    type.parents().forEach(this::type);
    Stream.of(node.nestHostClass, node.outerClass).filter(Objects::nonNull).forEach(this::type);
    node.innerClasses.stream()
        .filter(inner -> inner.name.equals(node.name) && inner.outerName != null)
        .forEach(inner -> type(inner.outerName));
    if (UserClass.has(node.access, Opcodes.ACC_ABSTRACT)) {
      libraries.addService(node.name);
    }
    if (type.keepsInitializer()) {
      keepIf(
          type,
          method ->
              method.name.equals("<clinit>") || (type.isEnum() && method.name.equals("values")));
    }
    if (type.hasNativeMethods()) {
      resources.addNativeLibraries(node.name);
      whole(node.name);
    }
    if (UserClass.has(node.access, Opcodes.ACC_ANNOTATION)) {
      keepIf(type, method -> true);
    }
  }

  void instantiate(String name) {
    type(name);
    UserClass type = hierarchy.find(name).orElse(null);
    if (type == null || type.instantiated) {
      return;
    }
    type.instantiated = true;
    Predicate<MethodNode> callable = hierarchy.callableFromOutside(type);
    for (UserClass member : hierarchy.lineage(name)) {
      keepIfHarmless(
          member,
          method -> !UserClass.has(method.access, Opcodes.ACC_STATIC) && callable.test(method));
      List.copyOf(virtualCalls.get(member.node.name)).forEach(call -> keepResolved(name, call));
    }
  }

  /** Keeps what mappers and the like find by reflection: fields, constructors and accessors. */
  void reflect(String name) {
    instantiate(name);
    for (UserClass type : hierarchy.lineage(name)) {
      if (!type.reflected) {
        type.reflected = true;
        keepInstanceFields(type);
        if (Serializable.class.isAssignableFrom(classPath.load(name))) {
          keepSerialForm(name);
        }
        Remapper parts = Instructions.reporting(this::reflect);
        Remapper mentioned = Instructions.reporting(this::type);
        parts.mapSignature(type.node.signature, false);
        annotations(type.node.visibleAnnotations, parts);
        for (FieldNode field : List.copyOf(type.keptFields)) {
          boolean data =
              !UserClass.has(
                  field.access, Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC | Opcodes.ACC_TRANSIENT);
          (data ? parts : mentioned)
              .mapSignature(Objects.requireNonNullElse(field.signature, field.desc), true);
          annotations(field.visibleAnnotations, parts);
        }
        keepIfHarmless(
            type,
            method ->
                (callsByName && !UserClass.has(method.access, Opcodes.ACC_SYNTHETIC))
                    || isForReflection(type, method));
        type.keptMethods.stream()
            .toList()
            .forEach(method -> annotations(method.visibleAnnotations, parts));
      }
    }
  }

  private static boolean isForReflection(UserClass type, MethodNode method) {
    boolean annotated =
        method.visibleAnnotations != null
            && method.visibleAnnotations.stream()
                .noneMatch(note -> note.desc.matches("Lorg/(junit|testng)/.*"));
    return annotated
        || UserClass.has(method.access, Opcodes.ACC_ABSTRACT)
        || BEAN_METHOD.matcher(method.name).matches()
        || type.field(method.name).isPresent();
  }

  private static void annotations(@Nullable List<AnnotationNode> annotations, Remapper types) {
    Stream.ofNullable(annotations)
        .flatMap(List::stream)
        .forEach(
            note -> {
              types.mapDesc(note.desc);
              note.accept(new AnnotationRemapper(note.desc, new AnnotationNode(note.desc), types));
            });
  }

  /** Keeps all of a class that is found by name. */
  private void whole(String name) {
    reflect(name);
    hierarchy
        .lineage(name)
        .forEach(
            type ->
                keepIfHarmless(
                    type,
                    method ->
                        !UserClass.has(method.access, Opcodes.ACC_SYNTHETIC)
                            && !method.name.equals("<clinit>")));
  }

  private void keepInstanceFields(UserClass type) {
    type.node.fields.stream()
        .filter(field -> !UserClass.has(field.access, Opcodes.ACC_STATIC))
        .forEach(field -> keep(type, field));
  }

  private void keep(UserClass type, FieldNode field) {
    if (type.keptFields.add(field)) {
      Instructions.reporting(this::type).mapDesc(field.desc);
    }
  }

  /** Keeps methods that may never be called, and so must not make the function unshippable. */
  private void keepIfHarmless(UserClass type, Predicate<MethodNode> test) {
    keepIf(
        type,
        method ->
            !type.keptMethods.contains(method)
                && test.test(method)
                && !hierarchy.usesClient(method));
  }

  private void keepIf(UserClass type, Predicate<MethodNode> test) {
    type.node.methods.stream()
        .filter(test)
        .toList()
        .forEach(method -> keep(new Hierarchy.Member(type, method)));
  }

  private void keep(Hierarchy.Member member) {
    type(member.owner().node.name);
    if (member.owner().keptMethods.add(member.method())) {
      unscanned.add(member);
    }
  }

  private void keepResolved(String receiver, Handle call) {
    hierarchy.resolve(receiver, call.getName(), call.getDesc()).forEach(this::keep);
  }

  private void scan(Hierarchy.Member member) {
    MethodNode method = member.method();
    hierarchy
        .clientCall(method)
        .ifPresent(
            call -> {
              throw usesClient(
                  member.owner().javaName() + "." + method.name, call.getOwner(), call.getName());
            });

    Remapper types = Instructions.reporting(this::type);
    types.mapMethodDesc(method.desc);
    method.exceptions.forEach(this::type);
    method.tryCatchBlocks.stream()
        .filter(block -> block.type != null)
        .forEach(block -> type(block.type));
    method.instructions.accept(new MethodRemapper(new MethodNode(), types));
    Instructions.calls(method).forEach(this::call);
    Instructions.fields(method).forEach(access -> field(access, method.name.equals("<clinit>")));
    Instructions.classLiterals(method)
        .forEach(
            literal -> {
              reflect(literal);
              libraries.addService(literal);
            });
    for (AbstractInsnNode at : method.instructions) {
      // What is cast may have been made by a deserializer.
      if (at.getOpcode() == Opcodes.NEW || at.getOpcode() == Opcodes.CHECKCAST) {
        reflect(((TypeInsnNode) at).desc);
      } else if (at instanceof InvokeDynamicInsnNode dynamic
          && Type.getReturnType(dynamic.desc).getSort() == Type.OBJECT) {
        instantiate(Type.getReturnType(dynamic.desc).getInternalName());
      }
    }
    Instructions.strings(method).forEach(text -> name(text, member.owner().node.name));
  }

  /** Follows a string among the function's values. Only the first few can be names. */
  void captured(String text) {
    if (text.length() <= 200 && capturedStrings++ < 500) {
      name(text, enclosing.stream().findAny().orElse(""));
    }
  }

  /** Follows a string that may name a class or a resource. */
  private void name(String text, String near) {
    resources.mention(text, near);
    if (text.indexOf('.') > 0 && javax.lang.model.SourceVersion.isName(text)) {
      whole(text.replace('.', '/'));
    }
  }

  private void call(Handle call) {
    type(call.getOwner());
    if (call.getTag() <= Opcodes.H_PUTSTATIC) {
      field(
          new FieldInsnNode(
              call.getTag() == Opcodes.H_GETSTATIC ? Opcodes.GETSTATIC : Opcodes.GETFIELD,
              call.getOwner(),
              call.getName(),
              call.getDesc()),
          false);
      return;
    }
    if (call.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
      reflect(call.getOwner());
    }
    resources.noteCall(call);
    if (!callsByName
        && call.getOwner().equals("java/lang/Class")
        && call.getName().matches("get(Declared)?Methods?")) {
      callsByName = true;
      classes.values().stream()
          .filter(type -> type.reflected)
          .toList()
          .forEach(type -> whole(type.node.name));
    }
    keepResolved(call.getOwner(), call);
    boolean virtual =
        call.getTag() == Opcodes.H_INVOKEVIRTUAL || call.getTag() == Opcodes.H_INVOKEINTERFACE;
    UserClass declared = hierarchy.find(call.getOwner()).orElse(null);
    if (virtual && declared != null && virtualCalls.put(call.getOwner(), call)) {
      classes.values().stream()
          .filter(type -> type.instantiated && hierarchy.lineage(type.node.name).contains(declared))
          .toList()
          .forEach(type -> keepResolved(type.node.name, call));
    }
  }

  private void field(FieldInsnNode access, boolean inInitializer) {
    for (UserClass type : hierarchy.lineage(access.owner)) {
      FieldNode field = type.field(access.name).orElse(null);
      if (field != null) {
        keep(type, field);
        statics.access(type, field, access.getOpcode(), inInitializer);
        return;
      }
    }
    if (access.getOpcode() == Opcodes.GETSTATIC
        && classPath.owner(access.owner) == ClassPath.Owner.LIBRARY) {
      statics.addLibraryField(access.owner, access.name);
    }
  }

  private static Unshippable usesClient(String where, String owner, String method) {
    return new Unshippable(
        where
            + " calls "
            + owner.replaceFirst(".*/", "")
            + "."
            + method
            + ", but Kindling's client does not exist on the cluster."
            + "\n  A function sees only frames. Collect what it needs beforehand and capture that Frame, or join it to the table.");
  }
}
