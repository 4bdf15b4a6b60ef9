package dev.kindling.internal.session;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Blob;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Backend;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Refusal;
import dev.kindling.internal.task.Source;
import dev.kindling.internal.transport.Transport;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Lets a function look at the executors, and send them files, before it is shipped.
 *
 * @param answers what the connection's earlier probes found
 */
record ClusterProbe(String verb, Backend backend, Transport transport, Map<String, String> answers)
    implements FunctionRunner.Cluster {
  @Override
  public String ask(String key, FrameFunction probe) {
    String answer = answers.get(key);
    if (answer == null) {
      Code code = backend.ship(verb, probe);
      Job.Apply job =
          new Job.Apply(
              "kindling.probe " + code.id(),
              new Source(Schema.parse("id long"), 1, List.of(), List.of(), false),
              code,
              Job.Shape.FRAME,
              Schema.parse("answer string"));
      // Only one partition of the range has a row, so the probe runs once.
      Frame rows = backend.collect(new Plan.Run(new Plan.Range(0, 1, 1), verb, job));
      answer = (String) Objects.requireNonNull(rows.column(0).get(0));
      answers.put(key, answer);
    }
    return answer;
  }

  @Override
  public Blob upload(Path file) {
    try {
      ByteSource bytes = MoreFiles.asByteSource(file);
      Blob blob = new Blob(bytes.hash(Hashing.sha256()).toString(), bytes.size(), null);
      String name = "classes/" + Blob.resourceName(blob.hash());
      transport.upload(List.of(new Transport.Artifact(name, blob.size(), bytes)));
      return blob;
    } catch (IOException e) {
      throw new Refusal("the file " + file + " cannot be read", e.toString());
    }
  }
}
