package dev.kindling.internal.ship.reach;

import dev.kindling.internal.state.LambdaSite;
import java.io.Externalizable;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Remapper;

/** Tells a {@link Reach} what code each kind of object among a function's values needs. */
public final class ValueUses {
  private final Reach reach;
  private final ClassPath classPath;
  private final Hierarchy hierarchy;

  ValueUses(Reach reach, ClassPath classPath, Hierarchy hierarchy) {
    this.reach = reach;
    this.classPath = classPath;
    this.hierarchy = hierarchy;
  }

  /** Notes an object whose methods, those of the given interfaces, Kindling itself calls. */
  public void entryPoint(Class<?> type) {
    String name = nameOf(type);
    reach.instantiate(name);
    hierarchy.foreignParents(name).stream()
        .filter(parent -> parent.startsWith("dev/kindling/"))
        .forEach(parent -> reach.keepOverriding(name, parent, Need.CERTAIN));
  }

  /** Notes an object among the function's values. */
  public void instance(Class<?> type) {
    String name = nameOf(type);
    reach.instantiate(name);
    hierarchy.lineage(name).forEach(member -> reach.use(member).initialized = true);
  }

  /** Notes an object that a value outside the user's classes holds. */
  public void escapedInstance(Class<?> type) {
    reach.exposure().escape(nameOf(innermost(type)));
  }

  /** Notes a class that must be loadable, and nothing more. */
  public void mention(Class<?> type) {
    if (!innermost(type).isPrimitive()) {
      reach.type(nameOf(innermost(type)));
    }
  }

  /** Notes a {@code Class} among the function's values. */
  public void classValue(Class<?> type) {
    if (!innermost(type).isPrimitive()) {
      reach.exposure().literal(nameOf(innermost(type)));
    }
  }

  /** Notes a reflective member or a proxy among the function's values. */
  public void reflectiveValue(Class<?> type) {
    reach.exposure().startReflecting();
    reach.exposure().open(nameOf(type));
  }

  /** Notes a string among the function's values, which may name a class or a resource. */
  public void stringValue(String text, Class<?> near) {
    reach.scanner().name(text, Type.getInternalName(near));
  }

  /** Notes an object whose serialization methods are used to copy it. */
  public void serialHooks(Class<?> type) {
    for (ParsedClass member : hierarchy.lineage(nameOf(type))) {
      boolean external = Externalizable.class.isAssignableFrom(type);
      reach.keepIf(
          member,
          Need.CERTAIN,
          method ->
              method.name.matches("readObject|readResolve|readExternal")
                  || (external && ParsedClass.key(method).equals("<init>()V")));
      reach.keepIf(member, Need.CALLBACK, method -> method.name.equals("validateObject"));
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
      throw MethodScanner.usesClient("the function", body);
    }
    reach.type(site.host());
    site.markers().forEach(reach::instantiate);
    reach.instantiate(Type.getReturnType(site.factory()).getInternalName());
    Remapper types = MethodFacts.reporting(reach::type);
    Stream.concat(
            site.erased().stream(),
            Stream.of(site.factory(), site.instantiated(), site.descriptor()))
        .forEach(types::mapMethodDesc);
    Flows flows = new Flows();
    FlowAnalysis.lambda(
        flows, Type.getReturnType(site.factory()), Type.getArgumentTypes(site.factory()), body);
    reach.call(body, need);
    reach.scanner().follow(flows);
  }

  String nameOf(Class<?> type) {
    classPath.see(type);
    return Type.getInternalName(type);
  }

  private static Class<?> innermost(Class<?> type) {
    return type.isArray() ? innermost(type.getComponentType()) : type;
  }
}
