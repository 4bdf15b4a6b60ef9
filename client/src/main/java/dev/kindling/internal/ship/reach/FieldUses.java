package dev.kindling.internal.ship.reach;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Which instance fields and arrays reached code can read and write. */
public final class FieldUses {
  private final Reach reach;
  private final Hierarchy hierarchy;
  private final Set<String> writtenArrays = new HashSet<>();

  FieldUses(Reach reach, Hierarchy hierarchy) {
    this.reach = reach;
    this.hierarchy = hierarchy;
  }

  /** Whether any code can read an instance field of one of the user's classes. */
  public boolean isRead(Field field, Class<?> instanceOf) {
    ClassUse owner = reach.findUse(Type.getInternalName(field.getDeclaringClass()));
    return isVisibleToOthers(instanceOf)
        || (owner != null
            && (owner.fields.contains(field.getName()) || reach.isShared(owner.type.name())));
  }

  /** Whether any code can assign an instance field of one of the user's classes. */
  public boolean isWritten(Field field, Class<?> instanceOf) {
    ClassUse owner = reach.findUse(Type.getInternalName(field.getDeclaringClass()));
    return !Modifier.isFinal(field.getModifiers())
        && (isVisibleToOthers(instanceOf)
            || (owner != null && owner.writtenFields.contains(field.getName())));
  }

  /** Whether reflection, or the code of another loader, can get at all fields of a class. */
  public boolean isVisibleToOthers(Class<?> type) {
    ClassUse use = reach.findUse(Type.getInternalName(type));
    return use != null && (use.reflected || reach.isShared(use.type.name()));
  }

  /** Whether any code can write an array of this type that it did not make. */
  public boolean isArrayWritten(Class<?> arrayType) {
    return writtenArrays.contains(Type.getDescriptor(arrayType));
  }

  void noteWrites(Flows flows) {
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
                          || reach.isImported(target.owner().name()))) {
        writtenArrays.add(passed.descriptor());
      }
    }
    for (Handle field : flows.writtenFields()) {
      ParsedClass owner = hierarchy.ownerOf(field);
      if (owner != null) {
        reach.use(owner).writtenFields.add(field.getName());
      }
    }
  }

  /** Notes a type of array that code which is not followed may get. */
  void noteGivenAway(Type array) {
    writtenArrays.add(array.getDescriptor());
  }

  /** Notes an instruction that reads or assigns an instance field. */
  void access(Handle access) {
    ParsedClass owner = hierarchy.ownerOf(access);
    if (owner != null) {
      ClassUse use = reach.use(owner);
      if (access.getTag() == Opcodes.H_GETFIELD) {
        use.fields.add(access.getName());
      }
    }
  }
}
