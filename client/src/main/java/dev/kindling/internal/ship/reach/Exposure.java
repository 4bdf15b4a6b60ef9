package dev.kindling.internal.ship.reach;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnnotationRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What code outside the user's can do with the user's objects, once it has them: call the methods
 * that override its own and, if any reached code uses reflection, look at everything.
 */
final class Exposure {
  /** The JDK's ways to look at a class's members. */
  private static final Pattern REFLECTION =
      Pattern.compile(
          "java/lang/Class\\.(forName|newInstance|get(Declared)?(Method|Field|Constructor|Annotation|Classe)s?(ByType)?|isAnnotationPresent"
              + "|getRecordComponents|getPermittedSubclasses|getGeneric\\w+|getEnclosing(Method|Constructor))"
              + "|java/lang/(reflect/(?!Array\\.)|invoke/MethodHandles\\$Lookup\\.(?!lookupClass)|ClassLoader\\.loadClass).*|java/beans/.*"
              + "|java/io/Object(Input|Output)Stream\\.<init>|java/util/concurrent/atomic/\\w+FieldUpdater\\..*|javax/(xml/bind|management|script|swing)/.*");

  /** Those that give members which may be static, and that no mapper would have asked for. */
  private static final Pattern ASKS_FOR_METHODS =
      Pattern.compile("java/lang/Class\\.get(Declared)?Methods?|.*Lookup\\.findStatic");

  private static final Pattern ASKS_FOR_FIELDS =
      Pattern.compile(
          "java/lang/reflect/Field\\.[gs]et([A-Z](?!ame|ype|odifiers|eneric|eclar|nnotat|ccessible)\\w+)?|.*Lookup\\.findStatic\\w+");

  private final Reach reach;
  private final Hierarchy hierarchy;
  private final Set<String> namedInStrings = new LinkedHashSet<>();
  private final Map<Handle, Need> seenCalls = new HashMap<>();
  private boolean reflecting;
  private boolean asksForMethods;
  private boolean asksForFields;
  private boolean surelyAsksForFields;

  Exposure(Reach reach, Hierarchy hierarchy) {
    this.reach = reach;
    this.hierarchy = hierarchy;
  }

  boolean isReflecting() {
    return reflecting;
  }

  boolean reflectsOnFields() {
    return asksForFields;
  }

  void noteCall(Handle call, Need need) {
    if (!call.getOwner().startsWith("java") || seenCalls.put(call, need) == need) {
      return;
    }
    String name = call.getOwner() + "." + call.getName();
    if (REFLECTION.matcher(name).matches()) {
      asksForMethods |= ASKS_FOR_METHODS.matcher(name).matches();
      asksForFields |= ASKS_FOR_FIELDS.matcher(name).matches();
      surelyAsksForFields |=
          ASKS_FOR_FIELDS.matcher(name).matches() && need.isAtLeast(Need.CALLBACK);

      startReflecting();
      // What is asked for now applies to the classes that were met before.
      reach.uses().stream().filter(use -> use.reflected).forEach(use -> reflectOnStatics(use));
    }
  }

  /**
   * Notes a call of a library's class that itself reflects, and so may read any field that it is
   * led to.
   */
  void noteReflectingCallee() {
    if (!asksForFields) {
      asksForFields = true;
      startReflecting();
      reach.uses().stream().filter(use -> use.reflected).forEach(this::reflectOnStatics);
    }
  }

  void startReflecting() {
    if (!reflecting) {
      reflecting = true;
      reach.uses().stream()
          .filter(use -> use.escaped || use.exposed)
          .forEach(use -> reflect(use.type.name()));
      List.copyOf(namedInStrings).forEach(this::open);
    }
  }

  /** Notes that outside code may get objects of a type. */
  void escape(String name) {
    ParsedClass type = hierarchy.find(name);
    ClassUse use = type == null ? null : reach.use(type);
    if (use == null || use.escaped) {
      return;
    }
    use.escaped = true;
    reach.instancesOf(use).forEach(this::expose);
    if (reflecting) {
      reflect(name);
    }
  }

  /** Notes that outside code may get a class's {@code Class}. */
  void literal(String name) {
    reach.type(name);
    reach.libraries().addService(name);
    ParsedClass type = hierarchy.find(name);
    if (type != null && "java/lang/Record".equals(type.node().superName)) {
      // Kindling's frames make records of their own.
      reach.instantiate(name);
      reach.keepIf(type, Need.CALLBACK, method -> method.name.equals("<init>"));
      reach.statics().initialize(type, Need.POSSIBLE);
    }
    escape(name);
  }

  void namedInString(String name) {
    if (reflecting) {
      open(name);
    } else if (hierarchy.find(name) != null) {
      namedInStrings.add(name);
    } else {
      reach.type(name);
    }
  }

  void instantiated(ClassUse use) {
    String name = use.type.name();
    // A superclass from outside has the object from its constructor on.
    boolean inheritsCode =
        hierarchy.lineage(name).stream()
            .map(type -> type.node().superName)
            .anyMatch(
                parent ->
                    hierarchy.find(parent) == null
                        && !parent.matches("java/lang/(Object|Record|Enum)"));
    if (inheritsCode
        || hierarchy.lineage(name).stream().anyMatch(type -> reach.use(type).escaped)) {
      expose(use);
    }
  }

  private void expose(ClassUse use) {
    if (use.exposed) {
      return;
    }
    use.exposed = true;
    String name = use.type.name();
    hierarchy
        .foreignParents(name)
        .forEach(parent -> reach.keepOverriding(name, parent, Need.CALLBACK));
    if (use.type.node().recordComponents != null) {
      // Kindling's frames read records through their accessors.
      for (var part : use.type.node().recordComponents) {
        reach.keepIf(
            use.type,
            Need.CALLBACK,
            method -> ParsedClass.key(method).equals(part.name + "()" + part.descriptor));
        MethodFacts.reporting(this::literal)
            .mapSignature(Objects.requireNonNullElse(part.signature, part.descriptor), true);
      }
    }
    if (reflecting) {
      reflect(name);
    }
  }

  /** Keeps all of a class that is found by name. */
  void open(String name) {
    reflect(name);
    for (ParsedClass type : hierarchy.lineage(name)) {
      ClassUse use = reach.use(type);
      if (!use.opened) {
        use.opened = true;
        reflectOnStatics(use);
      }
    }
  }

  /** Keeps all that a mapper or the like could find in a class and in those that it leads to. */
  void reflect(String name) {
    reach.type(name);
    for (ParsedClass type : hierarchy.lineage(name)) {
      ClassUse use = reach.use(type);
      if (!use.reflected) {
        use.reflected = true;
        reflectOnMembers(use);
        reflectOnStatics(use);
      }
    }
    reach.instantiate(name);
    escape(name);
  }

  private void reflectOnMembers(ClassUse use) {
    ClassNode node = use.type.node();
    reach.statics().initialize(use.type, Need.POSSIBLE);
    Remapper leadsTo = MethodFacts.reporting(this::reflect);
    Remapper mentions = MethodFacts.reporting(reach::type);
    leadsTo.mapSignature(node.signature, false);
    annotations(node.visibleAnnotations, leadsTo);
    Stream.ofNullable(node.permittedSubclasses).flatMap(List::stream).forEach(this::reflect);
    node.innerClasses.stream()
        .filter(inner -> node.name.equals(inner.outerName))
        .forEach(inner -> reach.type(inner.name));
    for (FieldNode field : node.fields) {
      boolean isData =
          !ParsedClass.has(
              field.access, Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC | Opcodes.ACC_TRANSIENT);
      if (!ParsedClass.has(field.access, Opcodes.ACC_STATIC)) {
        (isData ? leadsTo : mentions)
            .mapSignature(Objects.requireNonNullElse(field.signature, field.desc), true);
        annotations(field.visibleAnnotations, leadsTo);
      }
    }
    for (MethodNode method : node.methods) {
      if (!isLambdaBody(method)
          && (!ParsedClass.has(method.access, Opcodes.ACC_STATIC) || isFactory(use.type, method))) {
        reach.keep(new Hierarchy.Member(use.type, method), Need.POSSIBLE);
        boolean takesOuter =
            method.name.equals("<init>")
                && node.fields.stream().anyMatch(field -> field.name.startsWith("this$"));
        (takesOuter ? mentions : leadsTo)
            .mapSignature(Objects.requireNonNullElse(method.signature, method.desc), false);
        annotations(method.visibleAnnotations, leadsTo);
        Stream.ofNullable(method.visibleParameterAnnotations)
            .flatMap(Arrays::stream)
            .forEach(notes -> annotations(notes, leadsTo));
        if (method.annotationDefault != null) {
          AnnotationNode holder = new AnnotationNode("Ljava/lang/Object;");
          holder.values = List.of(method.name, method.annotationDefault);
          annotations(List.of(holder), leadsTo);
        }
      }
    }
  }

  /** A library looks at a static member only if it is public or gives an instance of its class. */
  private void reflectOnStatics(ClassUse use) {
    String self = "L" + use.type.name() + ";";
    for (FieldNode field : use.type.node().fields) {
      boolean wanted =
          asksForFields
              || use.opened
              || ParsedClass.has(field.access, Opcodes.ACC_PUBLIC)
              || field.desc.equals(self)
              || field.name.equals("serialPersistentFields");
      if (wanted && ParsedClass.has(field.access, Opcodes.ACC_STATIC)) {
        reach.statics().read(use.type, field, surelyAsksForFields ? Need.CALLBACK : Need.POSSIBLE);
      }
    }
    if (use.opened || (asksForMethods && use.reflected)) {
      reach.keepIf(
          use.type,
          Need.POSSIBLE,
          method -> !isLambdaBody(method) && !method.name.equals("<clinit>"));
    }
  }

  private static boolean isFactory(ParsedClass type, MethodNode method) {
    boolean annotated =
        method.visibleAnnotations != null
            && method.visibleAnnotations.stream()
                .noneMatch(note -> note.desc.matches("Lorg/(junit|testng)/.*"));
    return annotated
        || method.desc.contains(")L" + type.name())
        || method.name.endsWith("$default");
  }

  /** Those are reached through the methods that make the lambdas. */
  private static boolean isLambdaBody(MethodNode method) {
    return ParsedClass.has(method.access, Opcodes.ACC_PRIVATE)
        && (method.name.contains("lambda$")
            || method.name.contains("Lambda$")
            || method.name.contains("$lambda"));
  }

  /** Passes each class that some annotations name through a remapper. */
  static void annotations(@Nullable List<AnnotationNode> annotations, Remapper types) {
    for (AnnotationNode note : Objects.requireNonNullElse(annotations, List.<AnnotationNode>of())) {
      types.mapDesc(note.desc);
      note.accept(new AnnotationRemapper(note.desc, new AnnotationNode(note.desc), types));
    }
  }
}
