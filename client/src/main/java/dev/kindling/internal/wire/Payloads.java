package dev.kindling.internal.wire;

import com.google.protobuf.ByteString;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.proto.CommonInlineUserDefinedFunction;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.ScalarScalaUDF;
import dev.kindling.internal.spark.Payload;
import dev.kindling.internal.task.Job;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;

/** The one place that knows how a job reaches the server: as the payload of a Scala UDF. */
final class Payloads {
  private Payloads() {}

  static CommonInlineUserDefinedFunction.Builder of(Job job) {
    return function(
        Payload.of(job),
        job instanceof Job.Call ? job.output().field(0).type() : new DataType.Struct(job.output()));
  }

  /** A star as the one argument makes a filter take whole rows. */
  static CommonInlineUserDefinedFunction.Builder intakeOf(Job.OfTable job) {
    return function(Payload.intakeOf(job), Simple.BOOLEAN)
        .addArguments(
            Expression.newBuilder()
                .setUnresolvedStar(Expression.UnresolvedStar.getDefaultInstance()));
  }

  private static CommonInlineUserDefinedFunction.Builder function(
      Payload payload, DataType result) {
    ByteString.Output bytes = ByteString.newOutput();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(payload);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return CommonInlineUserDefinedFunction.newBuilder()
        .setFunctionName("kindling")
        .setDeterministic(true)
        .setScalarScalaUdf(
            ScalarScalaUDF.newBuilder()
                .setPayload(bytes.toByteString())
                .setOutputType(WireTypes.write(result))
                .setNullable(true));
  }
}
