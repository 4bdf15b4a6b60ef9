package dev.kindling.internal.ship.reach;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.graph.Traverser;
import dev.kindling.internal.state.LambdaSite;
import dev.kindling.udf.PerExecutor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Which variables hold an object that a function or a recipe is seen to change. A variable is a
 * field, or an operand or the result of a method.
 *
 * <p>This looks for evidence, so that a program which only reads what it shares is not refused. It
 * follows the user's own code, and knows other methods by their names.
 */
public final class Changes {
  /** These change their first operand. The last line is for the void methods of any library. */
  private static final Pattern CHANGES_FIRST =
      Pattern.compile(
          "java/util/(?!stream/|regex/|function/|Optional|Objects)[^.]*\\."
              + "((put|add|set|remove|retain|offer|poll|merge|compute|clear|replace|increment|decrement)\\w*"
              + "|\\w+And\\w+|push|pop|sort|shuffle|reverse|fill|swap|load|reset|parallel(Sort|Prefix|SetAll))\\(.*"
              + "|java/util/[^.]*Random[^.]*\\.next.*"
              + "|java/lang/StringBu\\w+\\.(append|insert|delete|set|replace|reverse).*"
              + "|(?!java/lang/)[^.]*\\.((set|put|add|init)\\w*|fit|train|load|clear|reset)\\(.*\\)V");

  /** These give their first operand, a view of it, or something that it holds. */
  private static final Pattern GIVES_FIRST =
      Pattern.compile(
          "java/util/[^.]*\\.(get(OrDefault|First|Last|Key|Value)?|computeIfAbsent|iterator|next"
              + "|values|keySet|entrySet|subList|peek|requireNonNull)");

  /** The variable that holds the value of any recipe. */
  private static final String VALUE = "dev/kindling/udf/PerExecutor.get";

  private final Hierarchy hierarchy;
  private final Multimap<String, String> flows = HashMultimap.create();
  private final Multimap<String, String> assignedFields = HashMultimap.create();
  private final Set<String> changed = new HashSet<>();
  private final Set<String> fieldsOfBoth;

  public Changes(Hierarchy hierarchy, Reach function, Reach recipe) {
    this.hierarchy = hierarchy;
    this.fieldsOfBoth = follow(function);
    fieldsOfBoth.retainAll(follow(recipe));
  }

  /** Follows the methods that are expected to run, and gives the fields that they use. */
  private Set<String> follow(Reach reach) {
    Set<String> fields = new HashSet<>();
    for (ClassUse use : reach.uses()) {
      use.methods.forEach(
          (method, need) -> {
            if (need.isAtLeast(Need.CALLBACK) && !method.name.equals("<clinit>")) {
              ChangeAnalysis.run(use.type, method, this, fields::add);
            }
          });
    }
    return fields;
  }

  /** Whether the object in a field is changed. */
  public boolean isChanged(Field field) {
    return isChanged(Type.getInternalName(field.getDeclaringClass()) + "." + field.getName());
  }

  /** Whether the object that a lambda captured at a position is changed. */
  public boolean isChanged(LambdaSite site, int position) {
    String captured = site.encode() + position;
    List<Set<String>> operands = new ArrayList<>(Collections.nCopies(position, Set.of()));
    operands.add(Set.of(captured));
    call(new Handle(site.kind(), site.owner(), site.name(), site.descriptor(), false), operands);
    if (site.factory().endsWith(")" + Type.getDescriptor(PerExecutor.Recipe.class))) {
      flows.put(result(site.name(), site.descriptor()), VALUE);
    }
    return isChanged(captured);
  }

  private boolean isChanged(String start) {
    for (String variable : Traverser.<String>forGraph(flows::get).breadthFirst(start)) {
      // A field that only one side uses is that side's own.
      if (changed.contains(variable)
          || !Collections.disjoint(assignedFields.get(variable), fieldsOfBoth)) {
        return true;
      }
    }
    return false;
  }

  /** Overriding methods share their variables, so only a constructor's name has its class. */
  static String operand(String owner, String method, String descriptor, int position) {
    return (method.equals("<init>") ? owner : method) + descriptor + position;
  }

  static String result(String method, String descriptor) {
    return method + descriptor;
  }

  String field(Handle field) {
    ParsedClass owner = hierarchy.ownerOf(field);
    return (owner == null ? field.getOwner() : owner.name()) + "." + field.getName();
  }

  void flow(Set<String> from, String to) {
    from.forEach(variable -> flows.put(variable, to));
  }

  void change(Set<String> variables) {
    changed.addAll(variables);
  }

  void assign(Set<String> variables, String field) {
    variables.forEach(variable -> assignedFields.put(variable, field));
  }

  /** Notes a call with its first operands, and gives the variables that its result comes from. */
  Set<String> call(Handle callee, List<Set<String>> operands) {
    String name = callee.getName();
    if (hierarchy.find(callee.getOwner()) != null) {
      int first = callee.getTag() == Opcodes.H_NEWINVOKESPECIAL ? 1 : 0;
      for (int i = 0; i < operands.size(); i++) {
        flow(operands.get(i), operand(callee.getOwner(), name, callee.getDesc(), first + i));
      }
      return Set.of(result(name, callee.getDesc()));
    }
    if (operands.isEmpty()) {
      return Set.of();
    }
    String method = callee.getOwner() + "." + name;
    if (method.equals(VALUE)) {
      return Set.of(VALUE);
    }
    if (CHANGES_FIRST.matcher(method + callee.getDesc()).matches()) {
      change(operands.get(0));
    } else if (method.equals("java/lang/System.arraycopy") && operands.size() > 2) {
      change(operands.get(2));
    }
    return GIVES_FIRST.matcher(method).matches() ? operands.get(0) : Set.of();
  }
}
