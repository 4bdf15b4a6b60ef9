package dev.kindling.internal.wire;

import com.google.protobuf.ByteString;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.internal.proto.CommonInlineUserDefinedFunction;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.proto.ScalarScalaUDF;
import dev.kindling.internal.spark.FlatRows;
import dev.kindling.internal.spark.Payload;
import dev.kindling.internal.task.Job;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The one place that knows how a job reaches the server: as the payload of a Scala UDF. */
final class Payloads {
  private Payloads() {}

  /** A job on a table. The input's columns are those of {@link Job#input}, in that order. */
  static Relation step(Job.OfTable job, Relation input) {
    // A bean's columns are found by name, so they get the names of its setters.
    Relation.Builder rows = Relation.newBuilder();
    rows.getToDfBuilder().setInput(input).addAllColumnNames(FlatRows.accessors(job.input()));
    DataType taken = new DataType.Struct(job.input());
    if (FlatRows.hasIntake(job)) {
      // A star as the one argument makes a filter take whole rows.
      var intake =
          function(Payload.intakeOf(job), List.of(taken), Simple.BOOLEAN)
              .addArguments(
                  Expression.newBuilder()
                      .setUnresolvedStar(Expression.UnresolvedStar.getDefaultInstance()));
      Relation.Builder filtered = Relation.newBuilder();
      filtered
          .getFilterBuilder()
          .setInput(rows)
          .getConditionBuilder()
          .setCommonInlineUserDefinedFunction(intake);
      rows = filtered;
    }
    Relation.Builder mapped = Relation.newBuilder();
    mapped
        .getMapPartitionsBuilder()
        .setFunc(function(Payload.of(job), List.of(taken), new DataType.Struct(job.output())))
        .setInput(rows);
    return mapped.build();
  }

  /** A scalar function, without its arguments. */
  static CommonInlineUserDefinedFunction.Builder of(Job.Call job) {
    return function(
        Payload.of(job),
        job.input().fields().stream().map(Field::type).toList(),
        job.output().field(0).type());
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
