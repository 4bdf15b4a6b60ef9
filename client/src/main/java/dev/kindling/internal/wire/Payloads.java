package dev.kindling.internal.wire;

import com.google.protobuf.ByteString;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.proto.CommonInlineUserDefinedFunction;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Plan;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.proto.ScalarScalaUDF;
import dev.kindling.internal.spark.FlatRows;
import dev.kindling.internal.spark.Payload;
import dev.kindling.internal.spark.RawText;
import dev.kindling.internal.task.Job;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The one place that knows how a job reaches the server: as the payload of a Scala UDF. */
public final class Payloads {
  private Payloads() {}

  /** A job on a table. The input's columns are those of {@link Job#input}, in that order. */
  static Relation step(Job.OfTable job, Relation input) {
    // A bean's columns are found by name, so they get the names of its setters.
    Relation.Builder rows = Relation.newBuilder();
    rows.getToDfBuilder().setInput(input).addAllColumnNames(FlatRows.accessors(job.input()));
    Schema sent = RawText.asBinary(job.input());
    Schema given = RawText.returned(job.output());
    rows = cast(rows, FlatRows.accessors(job.input()), job.input(), sent);
    DataType taken = new DataType.Struct(sent);
    if (FlatRows.hasIntake(job)) {
      rows = filter(rows, Payload.intakeOf(job), taken);
    }
    Relation.Builder mapped = Relation.newBuilder();
    mapped
        .getMapPartitionsBuilder()
        .setFunc(function(Payload.of(job, 0), List.of(taken), new DataType.Struct(given)))
        .setInput(rows);
    return cast(mapped, job.output().names(), given, job.output()).build();
  }

  /** Casts the columns {@code c0}, {@code c1}, ... where two schemas differ, and names them. */
  private static Relation.Builder cast(
      Relation.Builder input, List<String> names, Schema from, Schema to) {
    if (from.fields().stream()
        .map(Field::type)
        .toList()
        .equals(to.fields().stream().map(Field::type).toList())) {
      return input;
    }
    Relation.Builder projected = Relation.newBuilder();
    projected.getProjectBuilder().setInput(input);
    for (int i = 0; i < to.size(); i++) {
      Expression.Builder column = Expression.newBuilder();
      column.getUnresolvedAttributeBuilder().setUnparsedIdentifier(FlatRows.accessor(i));
      DataType type = from.field(i).type();
      if (!type.equals(to.field(i).type())) {
        // The first cast does nothing, unless the source has since been replaced with other types.
        column = cast(cast(column, type), to.field(i).type());
      }
      projected
          .getProjectBuilder()
          .addExpressionsBuilder()
          .getAliasBuilder()
          .setExpr(column)
          .addName(names.get(i));
    }
    return projected;
  }

  private static Expression.Builder cast(Expression.Builder value, DataType type) {
    Expression.Builder cast = Expression.newBuilder();
    cast.getCastBuilder().setExpr(value).setType(WireTypes.write(type));
    return cast;
  }

  /** A plan that, when the server analyzes it, frees a connection's code in the driver's JVM. */
  public static Plan farewell(String connection) {
    return Plan.newBuilder()
        .setRoot(
            filter(
                noRows(),
                Payload.farewell(connection),
                new DataType.Struct(Schema.parse("id long"))))
        .build();
  }

  /** A plan whose one column is named with a page of reports; see {@link Payload#reports}. */
  public static Plan reports(
      String connection, String query, long received, List<String> finished) {
    DataType row = new DataType.Struct(Schema.parse("id long"));
    Relation.Builder mapped = Relation.newBuilder();
    mapped
        .getMapPartitionsBuilder()
        .setFunc(
            function(Payload.reports(connection, query, received, finished), List.of(row), row))
        .setInput(noRows());
    return Plan.newBuilder().setRoot(mapped).build();
  }

  private static Relation.Builder noRows() {
    Relation.Builder none = Relation.newBuilder();
    none.getRangeBuilder().setEnd(0).setStep(1);
    return none;
  }

  /** A star as the one argument makes a filter take whole rows. */
  private static Relation.Builder filter(Relation.Builder input, Payload payload, DataType row) {
    var test =
        function(payload, List.of(row), Simple.BOOLEAN)
            .addArguments(
                Expression.newBuilder()
                    .setUnresolvedStar(Expression.UnresolvedStar.getDefaultInstance()));
    Relation.Builder filtered = Relation.newBuilder();
    filtered
        .getFilterBuilder()
        .setInput(input)
        .getConditionBuilder()
        .setCommonInlineUserDefinedFunction(test);
    return filtered;
  }

  /**
   * A scalar function, without its arguments. Spark calls a deterministic one again for a filter on
   * its column, and allows no other in an aggregate of SQL text. So it is one unless it is seen not
   * to be.
   */
  static CommonInlineUserDefinedFunction.Builder of(Job.Call job, int site) {
    return function(
            Payload.of(job, site),
            job.input().fields().stream().map(Field::type).toList(),
            job.output().field(0).type())
        .setDeterministic(job.code().purity() != Code.Purity.IMPURE);
  }

  private static CommonInlineUserDefinedFunction.Builder function(
      Payload payload, List<DataType> inputs, DataType result) {
    ByteString.Output bytes = ByteString.newOutput();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(payload);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Apache's planner never reads the input types. A driver that does not open payloads must.
    var udf =
        ScalarScalaUDF.newBuilder()
            .setPayload(bytes.toByteString())
            .addAllInputTypes(inputs.stream().map(WireTypes::write).toList())
            .setOutputType(WireTypes.write(result))
            .setNullable(true);
    return CommonInlineUserDefinedFunction.newBuilder()
        .setFunctionName("kindling")
        .setDeterministic(true)
        .setScalarScalaUdf(udf);
  }
}
