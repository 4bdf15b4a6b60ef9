package dev.kindling.internal.session;

import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.wire.PlanWriter;
import java.util.stream.Stream;

/** Writes a plan for the server, once the session has all that the plan needs. Thread-safe. */
record PlanSender(ServerFeatures server, PlanWriter writer, Shipping shipping) {
  dev.kindling.internal.proto.Plan plan(Plan plan) {
    prepare(plan);
    return writer.plan(plan);
  }

  Relation relation(Plan plan) {
    prepare(plan);
    return writer.relation(plan);
  }

  /** Uploads the classes of the rows that the plan's jobs take and give. */
  void prepare(Plan plan) {
    shipping.prepare(
        Plans.walk(plan)
            .flatMap(step -> step instanceof Plan.Run run ? Stream.of(run.job()) : Stream.empty()));
  }
}
