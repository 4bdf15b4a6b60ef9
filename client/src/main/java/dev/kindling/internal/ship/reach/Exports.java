package dev.kindling.internal.ship.reach;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Chooses the classes that a {@code PerExecutor}'s loader shares with the function's.
 *
 * <p>They are those whose objects can leave the recipe, and all that their members name. Each is
 * sent with all its methods, so that the loader, and with it the value, is the same for every
 * function.
 */
final class Exports {
  private final Reach recipe;
  private final Reach function;
  private final Hierarchy hierarchy;

  Exports(Reach recipe, Reach function, Hierarchy hierarchy) {
    this.recipe = recipe;
    this.function = function;
    this.hierarchy = hierarchy;
  }

  /** Adds to the names, and tells whether it did. */
  boolean extend(Set<String> names, Set<String> required) {
    int before = names.size();
    required.forEach(recipe.exposure()::open);
    Deque<String> waiting = new ArrayDeque<>(names);
    recipe.uses().stream()
        .filter(use -> use.escaped || use.exposed)
        .forEach(use -> waiting.add(use.type.name()));
    Set<String> seen = new HashSet<>();
    while (!waiting.isEmpty()) {
      String name = waiting.remove();
      recipe.type(name);
      ParsedClass type = hierarchy.find(name);
      if (type != null && seen.add(type.name())) {
        names.add(type.name());
        share(recipe.use(type), waiting::add);
      }
    }
    recipe.settle();
    return names.size() > before;
  }

  private void share(ClassUse use, Consumer<String> more) {
    ParsedClass type = use.type;
    Remapper named = MethodFacts.reporting(more);
    type.parents().forEach(more);
    recipe.instancesOf(use).forEach(subclass -> more.accept(subclass.type.name()));
    recipe.statics().initialize(type, Need.POSSIBLE);
    recipe.instantiate(type.name());
    Exposure.annotations(type.node().visibleAnnotations, named);
    for (FieldNode field : type.node().fields) {
      if (!ParsedClass.has(field.access, Opcodes.ACC_SYNTHETIC | Opcodes.ACC_STATIC)) {
        named.mapSignature(Objects.requireNonNullElse(field.signature, field.desc), true);
        Exposure.annotations(field.visibleAnnotations, named);
      }
    }
    for (MethodNode method : type.node().methods) {
      if (!method.name.equals("<clinit>") && !method.name.equals("$deserializeLambda$")) {
        recipe.keep(new Hierarchy.Member(type, method), Need.SPARE);
      }
      if (!method.name.equals("<init>") && !ParsedClass.has(method.access, Opcodes.ACC_SYNTHETIC)) {
        named.mapSignature(Objects.requireNonNullElse(method.signature, method.desc), false);
      }
      Exposure.annotations(method.visibleAnnotations, named);
    }
    ClassUse wanted = function.findUse(type.name());
    if (wanted != null) {
      serve(use, wanted, named);
    }
    // Methods that are not public can be overridden only within one loader.
    if (!type.isInterface() || type.node().permittedSubclasses != null) {
      function.uses().stream()
          .filter(other -> other.type.parents().contains(type.name()))
          .forEach(subclass -> more.accept(subclass.type.name()));
    }
  }

  /**
   * Gives the function the statics that its own code needs of a shared class. What it merely might
   * get to by reflection is left out, or a mapper in one function would make the recipe another.
   */
  private void serve(ClassUse use, ClassUse wanted, Remapper named) {
    ParsedClass type = use.type;
    wanted.methods.forEach(
        (method, need) -> {
          if (need.isAtLeast(Need.CALLBACK)) {
            recipe.keep(new Hierarchy.Member(type, method), need);
            named.mapMethodDesc(method.desc);
          }
        });
    wanted.statics.forEach(
        (name, need) -> {
          FieldNode field = Objects.requireNonNull(type.field(name));
          if (need.isAtLeast(Need.CALLBACK)) {
            recipe.statics().read(type, field, need);
            named.mapDesc(field.desc);
          }
        });
    wanted.virtualCalls.forEach(recipe::call);
  }

  /**
   * Tells the function what the recipe's code may do with the objects that the function gives it.
   */
  static void informFunction(Reach recipe, Reach function, Set<String> exports) {
    for (String name : exports) {
      ClassUse use = Objects.requireNonNull(recipe.findUse(name));
      if (use.type.isInterface()) {
        new LinkedHashMap<>(use.virtualCalls)
            .forEach(
                (call, need) -> function.call(call, need == Need.SPARE ? need : Need.POSSIBLE));
      }
      if (use.instantiated) {
        function.instantiate(name);
      }
    }
    if (recipe.exposure().isReflecting()) {
      function.exposure().startReflecting();
    }
  }
}
