package dev.kindling.internal.session;

import dev.kindling.KindlingException;
import dev.kindling.Progress;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.wire.PlanWriter;
import dev.kindling.internal.wire.WireTypes;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection, as the verbs see it: plans go in, frames come out. Thread-safe. */
public final class Session implements AutoCloseable {
  private final Transport transport;
  private final Endpoint endpoint;
  private final PlanWriter writer;
  private final Commands commands;
  private final Shipping shipping;
  private final Consumer<Progress> progress;
  private final Spark3Errors spark3Errors = new Spark3Errors(this);

  /** A plan's columns, and those of them whose strings have a collation. */
  public record Description(Schema schema, Set<String> collated) {}

  public Session(
      Transport transport, Endpoint endpoint, Extras extras, Consumer<Progress> progress) {
    this.transport = transport;
    this.endpoint = endpoint;
    this.writer = new PlanWriter(transport.version());
    this.commands = new Commands(this, transport, writer, progress);
    this.shipping = new Shipping(transport, endpoint, extras);
    this.progress = progress;
  }

  public String version() {
    return transport.version();
  }

  public Description describe(Plan plan) {
    var request =
        AnalyzePlanRequest.newBuilder()
            .setSchema(AnalyzePlanRequest.Schema.newBuilder().setPlan(writer.plan(prepared(plan))));
    var type = explained(plan, () -> transport.analyze(request)).getSchema().getSchema();
    return new Description(WireTypes.schema(type), WireTypes.collatedColumns(type));
  }

  public String explain(Plan plan) {
    var explain =
        AnalyzePlanRequest.Explain.newBuilder()
            .setPlan(writer.plan(prepared(plan)))
            .setExplainMode(AnalyzePlanRequest.Explain.ExplainMode.EXPLAIN_MODE_SIMPLE);
    return explained(
            plan, () -> transport.analyze(AnalyzePlanRequest.newBuilder().setExplain(explain)))
        .getExplain()
        .getExplainString();
  }

  public void setCached(Plan plan, boolean cached) {
    var request = AnalyzePlanRequest.newBuilder();
    if (cached) {
      request.getPersistBuilder().setRelation(writer.relation(prepared(plan)));
    } else {
      request.getUnpersistBuilder().setRelation(writer.relation(prepared(plan)));
    }
    explained(plan, () -> transport.analyze(request));
  }

  public Result stream(Plan plan) {
    return stream(
        plan,
        error ->
            spark3Errors
                .unsupportedColumn(error, plan)
                .orElseGet(() -> FunctionErrors.explain(error, plan, this)));
  }

  Result stream(Plan plan, Function<QueryException, KindlingException> explain) {
    return new Result(
        new Watched(transport.execute(writer.plan(prepared(plan))), progress), explain);
  }

  public Frame collect(Plan plan) {
    try (Result result = stream(plan)) {
      return Frames.wrap(Collector.gather(result));
    }
  }

  public Commands commands() {
    return commands;
  }

  public Shipping shipping() {
    return shipping;
  }

  public Plan copy(Frame frame) {
    return LocalData.plan(Frames.unwrap(frame), transport);
  }

  public Optional<String> conf(String key) {
    var get =
        ConfigRequest.Operation.newBuilder()
            .setGetOption(ConfigRequest.GetOption.newBuilder().addKeys(key));
    return transport.config(get).getPairsList().stream()
        .filter(pair -> pair.hasValue())
        .map(pair -> pair.getValue())
        .findFirst();
  }

  public Map<String, String> confs() {
    Map<String, String> all = new TreeMap<>();
    transport
        .config(
            ConfigRequest.Operation.newBuilder()
                .setGetAll(ConfigRequest.GetAll.getDefaultInstance()))
        .getPairsList()
        .forEach(pair -> all.put(pair.getKey(), pair.getValue()));
    return Collections.unmodifiableMap(all);
  }

  /** Sets a conf or, given null, puts its default back. */
  public void setConf(String key, @Nullable String value) {
    var operation = ConfigRequest.Operation.newBuilder();
    if (value == null) {
      operation.getUnsetBuilder().addKeys(key);
    } else {
      operation.getSetBuilder().addPairsBuilder().setKey(key).setValue(value);
    }
    transport.config(operation);
  }

  public void cancelAll() {
    transport.cancelAll();
  }

  /** The plan, once the session has the classes of the rows that its jobs take and give. */
  Plan prepared(Plan plan) {
    shipping.prepare(
        plan.walk()
            .flatMap(
                step -> step.op() instanceof Op.Run run ? Stream.of(run.job()) : Stream.empty()));
    return plan;
  }

  QueryException completed(QueryException error, @Nullable Plan plan) {
    return spark3Errors.complete(error, plan);
  }

  <T> T explained(@Nullable Plan plan, Supplier<T> call) {
    try {
      return call.get();
    } catch (QueryException e) {
      throw FunctionErrors.explain(e, plan, this);
    }
  }

  @Override
  public void close() {
    shipping.close();
  }

  @Override
  public String toString() {
    return "Spark " + version() + " at " + endpoint.description;
  }
}
