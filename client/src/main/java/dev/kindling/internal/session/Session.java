package dev.kindling.internal.session;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Placement;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.wire.ActionWriter;
import dev.kindling.internal.wire.PlanWriter;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One connection, as the verbs and the public classes see it. It puts together the classes that do
 * each job, and hands every call to one of them. Thread-safe.
 */
public final class Session implements Backend, AutoCloseable {

  private final Transport transport;
  private final String address;
  private final SessionOptions options;
  private final ServerFeatures features;
  private final Shipping shipping;
  private final QueryRunner queries;
  private final PlanAnalyzer analyzer;
  private final Commands commands;
  private final SessionConf conf;
  private final Caches caches;

  public Session(Transport transport, Endpoint endpoint, Extras extras, SessionOptions options) {
    this.transport = transport;
    this.address = endpoint.description;
    this.options = options;
    this.features = ServerFeatures.of(transport.version());
    this.shipping = new Shipping(transport, endpoint, extras);
    PlanSender plans = new PlanSender(features, new PlanWriter(features), shipping);
    this.queries = new QueryRunner(transport, plans, options, endpoint.sessionIsShared);
    this.analyzer = new PlanAnalyzer(transport, plans, queries.errors());
    DriverTasks driver = new DriverTasks(queries, transport, new ActionWriter(plans.writer()));
    this.commands = new Commands(queries, analyzer, driver, features);
    this.caches = new Caches(commands, analyzer);
    this.conf = new SessionConf(transport);
  }

  public boolean isOneMachine() {
    return conf.isOneMachine();
  }

  public String version() {
    return transport.version();
  }

  public ServerFeatures features() {
    return features;
  }

  public SessionOptions options() {
    return options;
  }

  public QueryRunner queries() {
    return queries;
  }

  public Commands commands() {
    return commands;
  }

  public Shipping shipping() {
    return shipping;
  }

  @Override
  public Description describe(Plan plan) {
    return analyzer.describe(plan);
  }

  public String explain(Plan plan) {
    return analyzer.explain(plan);
  }

  /** The optimized plan, with Spark's estimate of each step's size. */
  public String explainCost(Plan plan) {
    return analyzer.explainCost(plan);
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
  public int tasksForGroups() {
    return ClusterSize.of(explain(ClusterSize.QUESTION)).tasksForGroups(conf::isOneMachine);
  }

  @Override
  public long newSeed() {
    return ThreadLocalRandom.current().nextLong();
  }

  @Override
  public Frame collect(Plan plan) {
    return queries.stream(plan).collect();
  }

  @Override
  public Code ship(String verb, Serializable function) {
    Code code = shipping.ship(verb, function, this);
    queries.expect(code);
    return code;
  }

  public Plan copy(Frame frame) {
    return LocalData.plan(Frames.unwrap(frame), transport);
  }

  public Plan copy(Schema schema, Iterable<Frame> frames) {
    return StreamedData.plan(schema, frames, this, transport);
  }

  public Caches caches() {
    return caches;
  }

  public Optional<String> conf(String key) {
    return conf.get(key);
  }

  /** For Kindling's own questions, which serverless compute may decline to answer. */
  public Optional<String> confIfTold(String key) {
    return conf.ifTold(key);
  }

  public Map<String, String> confs() {
    return conf.all();
  }

  /** Sets a conf or, given null, puts its default back. */
  public void setConf(String key, @Nullable String value) {
    conf.set(key, value);
  }

  public void cancelAll() {
    queries.cancelAll();
  }

  @Override
  public void close() {
    try {
      Farewell.say(caches, shipping);
    } finally {
      try {
        shipping.discardFiles();
        transport.close();
      } finally {
        queries.close();
      }
    }
  }

  @Override
  public String toString() {
    return "Spark " + version() + " at " + address;
  }
}
