package dev.kindling.internal.ship.reach;

import com.google.common.collect.Iterables;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Tells a {@link Reach} of all that one reached method uses, or withholds the method. */
final class MethodScanner {
  private final Reach reach;
  private final ClassPath classPath;
  private final Hierarchy hierarchy;
  private final ShippedResources resources;

  MethodScanner(Reach reach, ClassPath classPath, Hierarchy hierarchy, ShippedResources resources) {
    this.reach = reach;
    this.classPath = classPath;
    this.hierarchy = hierarchy;
    this.resources = resources;
  }

  void scan(Hierarchy.Member member) {
    ClassUse use = reach.use(member.owner());
    Need need = Objects.requireNonNull(use.methods.get(member.method()));
    if (reach.isImported(use.type.name())) {
      MethodFacts.reporting(reach::type).mapMethodDesc(member.method().desc);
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
    facts.types().forEach(reach::type);
    facts.created().forEach(reach::instantiate);
    facts.calls().forEach(call -> reach.call(call, need));
    for (Handle field : facts.fields()) {
      if (field.getTag() == Opcodes.H_GETSTATIC || field.getTag() == Opcodes.H_PUTSTATIC) {
        reach.statics().access(field, need, member.method().name.equals("<clinit>"));
      } else {
        reach.fields().access(field);
      }
    }
    facts.strings().forEach(text -> name(text, use.type.name()));
    follow(facts.flows());
    if (need != Need.SPARE) {
      facts.flows().changedStatics().forEach(reach.statics()::noteChanged);
    }
    if (need != Need.CERTAIN
        && Type.getReturnType(member.method().desc).getSort() == Type.ARRAY
        && !member.method().name.equals("values")) {
      // Its caller may be a library.
      reach.fields().noteGivenAway(Type.getReturnType(member.method().desc));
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

  void follow(Flows flows) {
    for (Flows.Widening widening : flows.widenings()) {
      if (hierarchy.find(widening.declared()) == null || reach.isImported(widening.declared())) {
        reach.exposure().escape(widening.actual());
      }
    }
    flows.literals().forEach(reach.exposure()::literal);
    reach.fields().noteWrites(flows);
  }

  /** Follows a string that may name a class or a resource. */
  void name(String text, String near) {
    resources.mention(text, near);
    if ((text.indexOf('.') > 0 || near.indexOf('/') < 0) && SourceVersion.isName(text)) {
      reach.exposure().namedInString(text.replace('.', '/'));
    }
  }

  static Unshippable usesClient(String where, Handle used) {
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
