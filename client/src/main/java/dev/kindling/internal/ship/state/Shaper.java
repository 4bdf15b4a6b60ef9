package dev.kindling.internal.ship.state;

import dev.kindling.internal.loader.PerExecutors;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Need;
import dev.kindling.internal.ship.reach.Reach;
import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.Factory;
import dev.kindling.internal.state.LambdaSite;
import dev.kindling.internal.state.StateFormat.NodeTag;
import dev.kindling.internal.state.Values;
import dev.kindling.udf.PerExecutor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Decides how each kind of object is made again, and leaves ordinary instances to {@link
 * Instances}.
 */
final class Shaper {
  /** A name is short, and a function with more strings than this is carrying data. */
  private static final int NAME_LENGTH = 200;

  private static final int NAMES = 500;

  /** Beyond this many strings, those in collections are not asked whether they are literals. */
  private static final int LITERALS = 50_000;

  private final ClassPath classPath;
  private final Reach reach;
  private final Graph graph;
  private final Constants constants;
  private final Instances instances;
  private final Class<?> home;
  private final Set<LambdaSite> sites = new HashSet<>();
  private final List<PerExecutor<?>> shared = new ArrayList<>();
  private final List<FileSnapshot> files = new ArrayList<>();
  private int strings;

  /** {@code home} is the function's class, beside which a captured string may name a resource. */
  Shaper(
      ClassPath classPath,
      Reach reach,
      Graph graph,
      Constants constants,
      Instances instances,
      Class<?> home) {
    this.classPath = classPath;
    this.reach = reach;
    this.graph = graph;
    this.constants = constants;
    this.instances = instances;
    this.home = home;
  }

  /** The {@code PerExecutor} values that have been met. */
  List<PerExecutor<?>> shared() {
    return shared;
  }

  /** The shipped files that have been met. */
  List<FileSnapshot> files() {
    return files;
  }

  void shape(Node node) {
    Object value = node.value;
    Class<?> type = value.getClass();
    if (node.holder != null
        && node.holder.factory == Factory.LAMBDA
        && FileSnapshot.isLocalPath(value)) {
      throw new Obstacle(
          node,
          "it is where a ShippedFile lies on this machine",
          "Capture the ShippedFile itself, and call path() inside the function.");
    }
    if (value instanceof String text) {
      string(node, text);
    } else if (Values.isBox(value)) {
      leaf(node, NodeTag.BOX);
    } else if (value instanceof Class<?> named) {
      classValue(node, named);
    } else if (!isConstant(node)) {
      if (type.isArray()) {
        array(node);
      } else if (LambdaSites.isLambda(type)) {
        lambda(node);
      } else {
        object(node);
      }
    }
  }

  private static void leaf(Node node, NodeTag tag) {
    node.tag = tag;
    node.mutability = Node.Mutability.FROZEN;
  }

  @SuppressWarnings({"ReferenceEquality", "StringEquality"})
  private void string(Node node, String text) {
    // Interning a copy finds out whether this is the string that equal literals are.
    boolean mayBeLiteral = text.length() <= NAME_LENGTH && (strings < LITERALS || isInField(node));
    leaf(
        node,
        mayBeLiteral && new String(text).intern() == text
            ? NodeTag.INTERNED_STRING
            : NodeTag.STRING);
    boolean ofStackTrace = node.holder != null && node.holder.value instanceof StackTraceElement;
    if (!node.helper && !ofStackTrace && text.length() <= NAME_LENGTH && strings++ < NAMES) {
      reach.values().stringValue(text, home);
    }
  }

  private static boolean isInField(Node node) {
    return node.holder == null || !JdkTypes.isJdk(node.holder.value.getClass());
  }

  private void classValue(Node node, Class<?> named) {
    if (named.isHidden() || Proxy.isProxyClass(named)) {
      throw new Obstacle(node, "it is a class that the JVM generated");
    }
    leaf(node, NodeTag.CLASS);
    reach.values().classValue(named);
  }

  private boolean isConstant(Node node) {
    node.constant = constants.find(node.value);
    node.askedForConstant = true;
    if (node.constant != null) {
      leaf(node, NodeTag.CONSTANT);
      reach.values().mention(node.constant.getDeclaringClass());
    }
    return node.constant != null;
  }

  private void array(Node node) {
    Class<?> element = node.value.getClass().getComponentType();
    node.tag = element.isPrimitive() ? NodeTag.PRIMITIVE_ARRAY : NodeTag.ARRAY;
    if (node.value instanceof Object[] array) {
      reach.values().mention(element);
      node.items = new ArrayList<>(array.length);
      for (int i = 0; i < array.length; i++) {
        node.items.add(graph.part(node, array[i], i, element));
      }
    }
  }

  private void lambda(Node node) {
    Class<?> type = node.value.getClass();
    classPath.see(type);
    LambdaSite site = LambdaSites.of(node.value, classPath);
    if (site == null) {
      throw new Obstacle(
          node,
          "its code cannot be found",
          "Give the lambda a type that extends Serializable, or call a static method in its place.");
    }
    if (sites.add(site) || node.need == Need.CERTAIN) {
      reach.values().lambda(site, node.need);
    }
    built(node, Factory.LAMBDA, Node.Mutability.SHALLOW);
    node.items.add(graph.helper(node, site.encode().intern()));
    boolean ownCode = classPath.owner(site.owner()) == ClassPath.Owner.USER;
    List<Field> captured = LambdaSites.captured(type);
    for (int i = 0; i < captured.size(); i++) {
      Field field = captured.get(i);
      Object value = DeepAccess.get(field, node.value);
      node.items.add(
          field.getType().isPrimitive()
              ? value
              : graph.part(node, value, i, ownCode ? field.getType() : Object.class));
    }
  }

  private void object(Node node) {
    Object value = node.value;
    if (value instanceof PerExecutor<?> recipe) {
      shared.add(recipe);
      built(node, Factory.PER_EXECUTOR, Node.Mutability.FROZEN);
      node.items.add(graph.helper(node, PerExecutors.id(recipe)));
    } else if (value instanceof FileSnapshot file) {
      file(node, file);
    } else if (Proxy.isProxyClass(value.getClass())) {
      built(node, Factory.PROXY, Node.Mutability.SHALLOW);
      node.items.add(
          graph.part(node, Proxy.getInvocationHandler(value), "its handler", Object.class));
      for (Class<?> type : value.getClass().getInterfaces()) {
        reach.values().reflectiveValue(type);
        node.items.add(graph.helper(node, type));
      }
    } else if (!isMadeByFactory(node)) {
      instances.shape(node);
    }
  }

  private void file(Node node, FileSnapshot file) {
    if (file.isDiscarded()) {
      throw new Obstacle(
          node, "its connection has been closed", "Call shipFile on the connection that is open.");
    }
    files.add(file);
    built(node, Factory.SHIPPED_FILE, Node.Mutability.FROZEN);
    node.items.add(graph.helper(node, file.hash()));
    node.items.add(file.size());
    node.items.add(graph.helper(node, file.name()));
  }

  private boolean isMadeByFactory(Node node) {
    JdkFactories.Call call = graph.isUsers(node.value.getClass()) ? null : JdkFactories.of(node);
    if (call == null) {
      return false;
    }
    if (node.value instanceof Member member) {
      reach.values().reflectiveValue(member.getDeclaringClass());
    }
    built(node, call.factory(), call.mutability());
    for (Object argument : call.arguments()) {
      node.items.add(graph.part(node, argument, "a part", Object.class));
    }
    return true;
  }

  static void built(Node node, Factory factory, Node.Mutability mutability) {
    node.tag = NodeTag.BUILT;
    node.factory = factory;
    node.mutability = mutability;
    node.items = new ArrayList<>();
  }
}
