package dev.kindling.internal.session;

import dev.kindling.QueryException;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.wire.WireTypes;

/** Asks the server those things about a plan that run no job. Thread-safe. */
final class PlanAnalyzer {
  private final Transport transport;
  private final PlanSender plans;
  private final ErrorExplainer errors;

  PlanAnalyzer(Transport transport, PlanSender plans, ErrorExplainer errors) {
    this.transport = transport;
    this.plans = plans;
    this.errors = errors;
  }

  Description describe(Plan plan) {
    var request = AnalyzePlanRequest.newBuilder();
    request.getSchemaBuilder().setPlan(plans.plan(plan));
    var type = ask(plan, request).getSchema().getSchema();
    return new Description(
        WireTypes.schema(type), WireTypes.collatedColumns(type), WireTypes.columns(type));
  }

  String explain(Plan plan) {
    return explain(plan, AnalyzePlanRequest.Explain.ExplainMode.EXPLAIN_MODE_SIMPLE);
  }

  String explainCost(Plan plan) {
    return explain(plan, AnalyzePlanRequest.Explain.ExplainMode.EXPLAIN_MODE_COST);
  }

  private String explain(Plan plan, AnalyzePlanRequest.Explain.ExplainMode mode) {
    var request = AnalyzePlanRequest.newBuilder();
    request.getExplainBuilder().setPlan(plans.plan(plan)).setExplainMode(mode);
    return ask(plan, request).getExplain().getExplainString();
  }

  /** Has the cluster keep a plan's rows once it has computed them, or drop them. */
  void setCached(Plan plan, boolean cached) {
    var request = AnalyzePlanRequest.newBuilder();
    if (cached) {
      request.getPersistBuilder().setRelation(plans.relation(plan));
    } else {
      request.getUnpersistBuilder().setRelation(plans.relation(plan));
    }
    ask(plan, request);
  }

  private AnalyzePlanResponse ask(Plan plan, AnalyzePlanRequest.Builder request) {
    try {
      return transport.analyze(request);
    } catch (QueryException e) {
      throw errors.explain(e, plan, false);
    }
  }
}
