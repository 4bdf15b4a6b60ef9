package dev.kindling.cli;

import com.google.common.collect.Lists;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Rewrites a class so that some static fields start with the values of parameters. What its other
 * static fields compute from them is then right. The values stay out of the text.
 */
final class InitialValues {
  /**
   * The class that is added beside the user's. Its field {@link #FIELD} takes the values by name.
   */
  static final String HOLDER = "KindlingParameters";

  static final String FIELD = "values";

  static final String HOLDER_SOURCE =
      ("\nclass %s { static java.util.Map<String, Object> %s; "
              + "@SuppressWarnings(\"unchecked\") static <T> T get(String name) { return (T) %2$s.get(name); } }")
          .formatted(HOLDER, FIELD);

  private InitialValues() {}

  /** The source, which must compile, with each line where it was. */
  static String replace(String source, String className, Set<String> names) throws IOException {
    JavaFileObject file =
        new SimpleJavaFileObject(
            URI.create("string:///Function.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return source;
          }
        };
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, null, null, null, List.of(file));
    CompilationUnitTree unit = task.parse().iterator().next();
    SourcePositions positions = Trees.instance(task).getSourcePositions();
    StringBuilder edited = new StringBuilder(source);
    for (Tree declaration : unit.getTypeDecls()) {
      if (declaration instanceof ClassTree type && type.getSimpleName().contentEquals(className)) {
        // From the end, so that no edit moves the place of the next.
        for (Tree member : Lists.reverse(type.getMembers())) {
          if (member instanceof VariableTree field && isSettable(field, names)) {
            String value = HOLDER + ".get(\"" + field.getName() + "\")";
            if (field.getInitializer() == null) {
              // The declaration ends with its semicolon or comma.
              edited.insert((int) positions.getEndPosition(unit, field) - 1, " = " + value);
            } else {
              int from = (int) positions.getStartPosition(unit, field.getInitializer());
              int to = (int) positions.getEndPosition(unit, field.getInitializer());
              edited.replace(from, to, value + source.substring(from, to).replaceAll("[^\n]", ""));
            }
          }
        }
      }
    }
    return edited.toString();
  }

  private static boolean isSettable(VariableTree field, Set<String> names) {
    Set<Modifier> flags = field.getModifiers().getFlags();
    return names.contains(field.getName().toString())
        && flags.contains(Modifier.STATIC)
        && !flags.contains(Modifier.FINAL);
  }
}
