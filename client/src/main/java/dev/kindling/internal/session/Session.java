package dev.kindling.internal.session;

import dev.kindling.KindlingException;
import dev.kindling.Progress;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.lowering.HiddenColumns;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.CacheEntry;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Placement;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.wire.PlanWriter;
import dev.kindling.internal.wire.WireTypes;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection, as the verbs see it: plans go in, frames come out. Thread-safe. */
public final class Session implements Backend, AutoCloseable {
  private final Transport transport;
  private final Endpoint endpoint;
  private final ServerFeatures features;
  private final PlanWriter writer;
  private final Commands commands;
  private final Shipping shipping;
  private final Consumer<Progress> progress;
  private final Spark3Errors spark3Errors = new Spark3Errors(this);

  public Session(
      Transport transport, Endpoint endpoint, Extras extras, Consumer<Progress> progress) {
    this.transport = transport;
    this.endpoint = endpoint;
    this.features = ServerFeatures.of(transport.version());
    this.writer = new PlanWriter(features);
    this.commands = new Commands(this, transport, writer, progress);
    this.shipping = new Shipping(transport, endpoint, extras);
    this.progress = progress;
  }

  public String version() {
    return transport.version();
  }

  public ServerFeatures features() {
    return features;
  }

  @Override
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

  @Override
  public Placement placement(Plan plan) {
    return Placements.of(explain(plan));
  }

  @Override
  public boolean collectsLimitsInOrder() {
    return features.collectsLimitsInOrder();
  }

  @Override
  public long newSeed() {
    return ThreadLocalRandom.current().nextLong();
  }

  @Override
  public Code ship(String verb, Serializable function) {
    return shipping.ship(verb, function, this);
  }

  /** Makes the entry's view, and has the cluster keep its rows. */
  public void keep(CacheEntry entry) {
    commands.run(new Action.CreateView(entry.rows(), entry.view()));
    setCached(entry.read(), true);
  }

  /** Drops the entry's rows and its view. */
  public void release(CacheEntry entry) {
    if (entry.drop()) {
      setCached(entry.read(), false);
      commands.run(new Action.Sql("DROP VIEW IF EXISTS " + entry.view(), Map.of(), List.of()));
    }
  }

  private void setCached(Plan plan, boolean cached) {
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
                .orElseGet(() -> FunctionErrors.explain(withoutHidden(error), plan, this)));
  }

  Result stream(Plan plan, Function<QueryException, KindlingException> explain) {
    return new Result(
        new Watched(transport.execute(writer.plan(prepared(plan))), progress), explain);
  }

  @Override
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
        Plans.walk(plan)
            .flatMap(step -> step instanceof Plan.Run run ? Stream.of(run.job()) : Stream.empty()));
    return plan;
  }

  QueryException completed(QueryException error, @Nullable Plan plan) {
    return spark3Errors.complete(error, plan);
  }

  <T> T explained(@Nullable Plan plan, Supplier<T> call) {
    try {
      return call.get();
    } catch (QueryException e) {
      throw FunctionErrors.explain(withoutHidden(e), plan, this);
    }
  }

  /** The server suggests every column of a plan for a name that it cannot find. */
  private static QueryException withoutHidden(QueryException error) {
    String message = Objects.toString(error.getMessage());
    String shown = HiddenColumns.leftOutOf(message);
    return shown.equals(message)
        ? error
        : new QueryException(
            shown,
            error.errorClass().orElse(null),
            error.sqlState().orElse(null),
            error.parameters(),
            error.position().orElse(null),
            error.getCause());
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
