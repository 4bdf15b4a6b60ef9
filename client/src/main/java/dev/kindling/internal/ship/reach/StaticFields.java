package dev.kindling.internal.ship.reach;

import com.google.common.base.Throwables;
import dev.kindling.internal.state.DeepAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldNode;

/** The static fields that reached code reads and writes, and the initializers that fill them. */
public final class StaticFields {
  /** A static field whose value is wanted, and the first method that reads it. */
  public record Wanted(Field field, Need need, String reader) {}

  private final Reach reach;
  private final ClassPath classPath;
  private final Hierarchy hierarchy;
  private final Set<String> changed = new TreeSet<>();
  private final Set<Handle> foreign = new LinkedHashSet<>();
  private boolean assigned;
  private int initializersRun;

  StaticFields(Reach reach, ClassPath classPath, Hierarchy hierarchy) {
    this.reach = reach;
    this.classPath = classPath;
    this.hierarchy = hierarchy;
  }

  /** The static fields whose values are wanted, the surest first. */
  public List<Wanted> wanted() {
    List<Wanted> wanted = new ArrayList<>();
    for (ClassUse use : reach.uses()) {
      for (var entry : use.statics.entrySet()) {
        if (use.isSent(entry.getKey()) && !reach.isImported(use.type.name())) {
          Field field = DeepAccess.field(classPath.load(use.type.name()), entry.getKey());
          // A class with native methods runs its initializer on the cluster, to load its library.
          if (!use.type.hasNativeMethods()
              || !(Modifier.isFinal(field.getModifiers())
                  || use.writtenFields.contains(field.getName()))) {
            wanted.add(
                new Wanted(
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
    reach
        .use(classPath.parse(Type.getInternalName(field.getDeclaringClass())))
        .withheld
        .put(field.getName(), reason);
  }

  /** The static fields that reached code reads and that another loader's classes declare. */
  public Set<Handle> foreign() {
    return foreign;
  }

  /** Whether any code can assign a static field of the user's. */
  public boolean areAssigned() {
    return assigned || reach.exposure().reflectsOnFields();
  }

  /** A number that grows when a static initializer may have changed the program's values. */
  public int initializersRun() {
    return initializersRun;
  }

  /**
   * Runs a class's static initializer here, as calling the function here would, so that its effect
   * is among the values that travel.
   */
  void initialize(ParsedClass type, Need need) {
    ClassUse use = reach.use(type);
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
    lineage.forEach(member -> reach.use(member).initialized = true);
  }

  void read(ParsedClass owner, FieldNode field, Need asked) {
    // The compiler's own tables, as for a switch on an enum, hold nothing of the user's.
    Need need =
        asked == Need.SPARE && ParsedClass.has(field.access, Opcodes.ACC_SYNTHETIC)
            ? Need.POSSIBLE
            : asked;
    initialize(owner, need);
    ClassUse use = reach.use(owner);
    if (use.initialized) {
      MethodFacts.reporting(reach::type).mapDesc(field.desc);
      use.statics.merge(field.name, need, (a, b) -> a.isAtLeast(b) ? a : b);
      use.staticReaders.putIfAbsent(field.name, reach.cause());
      if (need.isAtLeast(Need.CALLBACK)) {
        use.withheld.remove(field.name);
      }
    }
  }

  void noteChanged(Handle field) {
    ParsedClass owner = hierarchy.ownerOf(field);
    if (owner != null) {
      changed.add(owner.name() + "." + field.getName());
    }
  }

  /** The fields that code assigns, or whose object it may change, as "class.field". */
  Set<String> changed() {
    return changed;
  }

  /** Notes an instruction that reads or assigns a static field. */
  void access(Handle access, Need need, boolean inInitializer) {
    ParsedClass owner = hierarchy.ownerOf(access);
    boolean reads = access.getTag() == Opcodes.H_GETSTATIC;
    boolean imported = owner != null && reach.isImported(owner.name());
    if (reads && (owner == null || imported)) {
      foreign.add(access);
    }
    if (owner == null) {
      return;
    }
    if (reads) {
      // No guard can be put before a read of another loader's field, so that must be sent.
      boolean unguarded = imported && !need.isAtLeast(Need.CALLBACK);
      read(
          owner,
          Objects.requireNonNull(owner.field(access.getName())),
          unguarded ? Need.CALLBACK : need);
    } else {
      initialize(owner, need);
      if (!inInitializer) {
        assigned = true;
        reach.use(owner).writtenFields.add(access.getName());
      }
    }
  }
}
