package dev.kindling.internal.verbs;

import dev.kindling.FunctionException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Job.Shape;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.Types;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The verbs that run a Java function on each partition or group. */
public final class Applies {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private Applies() {}

  /** With no declared columns, a trial run finds them. */
  public static Rel apply(
      String verb, Rel rel, @Nullable Schema declared, Shape shape, Serializable function) {
    if (declared != null) {
      requireCarried(declared, "`columns`");
    }
    requireCarried(rel.schema(), "the table");
    Session session = rel.session();
    Code code = session.shipping().ship(verb, function);
    String name = "kindling." + verb + " " + code.id();
    boolean whole = shape != Shape.BATCHES && shape != Shape.BATCHES_WITH_PART;
    Grouping input = Grouping.of(rel, name, whole);
    Schema output =
        declared != null
            ? declared
            : trial(verb, session, input, new Job.Trial(name, input.source(), code, shape));
    return Rel.of(
        session,
        input
            .plan()
            .then(new Op.Run(verb, new Job.Apply(name, input.source(), code, shape, output))),
        output);
  }

  /**
   * One task reads the partitions in turn and stops at the first answer, so the function runs once.
   */
  private static Schema trial(String verb, Session session, Grouping input, Job.Trial job) {
    Frame answer =
        session.collect(
            input.plan().then(new Op.Run(verb, job)).then(new Op.Chain()).then(new Op.Limit(1)));
    if (answer.rowCount() == 0) {
      throw new FunctionException(
          verb
              + ": the result's columns cannot be found by a trial run, because the table is empty or the function returned none.\n  Declare them, as in "
              + verb
              + "(\"x long\", function).");
    }
    String columns = (String) Objects.requireNonNull(answer.column(0).get(0));
    LOG.info(
        "{} ran the function once to find its columns. To save that run, pass them: {}",
        verb,
        Json.quote(columns));
    return Schema.parse(columns);
  }

  /** Stacks the tables, each row whole in the struct of its side, and groups the stack. */
  public static Rel cogroup(Rel left, Rel right, @Nullable Schema declared, Serializable function) {
    left.requireSameSession(right);
    if (left.groups().isEmpty() || left.groups().size() != right.groups().size()) {
      throw new IllegalArgumentException(
          "both tables must be grouped, by as many keys.\n  left: "
              + Names.list(left.groups())
              + "\n  right: "
              + Names.list(right.groups()));
    }
    for (int i = 0; i < left.groups().size(); i++) {
      DataType a = left.schema().field(left.groups().get(i)).type();
      DataType b = right.schema().field(right.groups().get(i)).type();
      if (!a.equals(b) && !(a.isNumeric() && b.isNumeric())) {
        throw new IllegalArgumentException(
            "the key `"
                + left.groups().get(i)
                + "` is "
                + a
                + " on the left and "
                + b
                + " on the right. Cast one of them.");
      }
    }
    List<String> names =
        Stream.concat(left.groups().stream(), Stream.of("__kindling_left", "__kindling_right"))
            .toList();
    List<Rel.Key> order = new ArrayList<>();
    Stream.concat(left.order().stream(), right.order().stream())
        .forEach(
            key -> order.add(new Rel.Key("__kindling_side_" + order.size(), key.descending())));
    Plan stack =
        new Plan(
                new Op.Combine(Op.SetKind.UNION_ALL),
                side(left, right, true),
                side(right, left, false))
            .then(
                new Op.Rename(
                    Stream.concat(names.stream(), order.stream().map(Rel.Key::column)).toList()));
    return apply(
        "cogroup",
        left.next(stack, names, left.groups(), order),
        declared,
        Shape.COGROUP,
        function);
  }

  private static Plan side(Rel own, Rel other, boolean first) {
    List<Node> columns = new ArrayList<>(Node.columns(own.groups()));
    Node row = Node.struct(Rel.identity(own.names()));
    columns.addAll(first ? List.of(row, Node.literal(null)) : List.of(Node.literal(null), row));
    List<Node> ownOrder = own.order().stream().map(key -> Node.column(key.column())).toList();
    List<Node> otherOrder = Collections.nCopies(other.order().size(), Node.literal(null));
    columns.addAll(first ? ownOrder : otherOrder);
    columns.addAll(first ? otherOrder : ownOrder);
    return own.plan()
        .then(
            new Op.Project(
                IntStream.range(0, columns.size())
                    .mapToObj(i -> columns.get(i).as("c" + i))
                    .toList()));
  }

  /** Fails unless a function can be given, or can return, all of these columns. */
  public static void requireCarried(Schema schema, String what) {
    for (Field field : schema.fields()) {
      if (Types.contains(
          field.type(), type -> type == Simple.VARIANT || type instanceof DataType.Unsupported)) {
        throw new IllegalArgumentException(
            "column `"
                + field.name()
                + "` of "
                + what
                + " is of type "
                + field.type()
                + ", which a function cannot take or give. Cast it, or drop it.");
      }
    }
  }
}
