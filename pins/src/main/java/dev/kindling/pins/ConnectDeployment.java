package dev.kindling.pins;

import static dev.kindling.internal.http.JsonTree.member;
import static dev.kindling.internal.http.JsonTree.text;

import dev.kindling.internal.http.Reply;
import dev.kindling.internal.util.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a bundle on Connect. Readers see it only once it is deployed. What a failed write has made
 * is removed, unless the deployment may have happened.
 */
record ConnectDeployment(ConnectApi api, ConnectBundle bundle) {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final Duration LIMIT = Duration.ofMinutes(15);

  /** Gives the id of the deployed bundle. */
  String run(ConnectApi.@Nullable Item existing, String name) throws IOException {
    String guid = existing != null ? existing.guid() : create(name);
    URI made = existing != null ? null : api.uri("v1/content/%s", guid);
    String id;
    try {
      URI bundles = api.uri("v1/content/%s/bundles", guid);
      id =
          ConnectApi.required(
              api.http().upload(bundles, "application/gzip", bundle.archive()), "id");
    } catch (IOException e) {
      throw undone(made, e);
    }
    IOException refusal;
    try {
      refusal = deploy(guid, id);
    } catch (IOException e) {
      throw new IOException(
          e.getMessage()
              + "\n  Version "
              + id
              + " was uploaded whole, but whether it became the current one is not known. See versions().",
          e);
    }
    if (refusal != null) {
      throw undone(made != null ? made : api.uri("v1/content/%s/bundles/%s", guid, id), refusal);
    }
    if (existing != null) {
      retitle(guid);
    }
    return id;
  }

  private Map<String, String> labels() {
    return Map.of(
        "title",
        bundle.draft().title(),
        "description",
        Objects.requireNonNullElse(bundle.draft().options().description, ""));
  }

  /** New content is private to its owner. */
  private String create(String name) throws IOException {
    Map<String, String> fields = new HashMap<>(labels());
    fields.put("name", name);
    fields.put("access_type", "acl");
    return ConnectApi.required(
        api.http().change("POST", api.uri("v1/content"), Json.write(fields)), "guid");
  }

  /** Gives the server's refusal, or null for success. What it throws leaves the outcome open. */
  private @Nullable IOException deploy(String guid, String id) throws IOException {
    Reply started =
        api.http()
            .change(
                "POST", api.uri("v1/content/%s/deploy", guid), Json.write(Map.of("bundle_id", id)));
    if (started.status() / 100 == 4) {
      return started.failure("answered " + started.status());
    }
    URI task = api.uri("v1/tasks/%s?wait=1", ConnectApi.required(started, "task_id"));
    for (long start = System.nanoTime(); System.nanoTime() - start < LIMIT.toNanos(); ) {
      Reply reply = api.http().get(task);
      Object state = reply.json();
      if (Boolean.TRUE.equals(member(state, "finished"))) {
        return text(state, "code").matches("0?") ? null : reply.failure("could not deploy the pin");
      }
    }
    throw new IOException("the deployment did not end within " + LIMIT.toMinutes() + " minutes.");
  }

  private IOException undone(@Nullable URI made, IOException failure) {
    if (made != null) {
      try {
        api.http().change("DELETE", made, "").ok();
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
    }
    return failure;
  }

  /** The version is there by now, so a failure here must not look like a failed write. */
  private void retitle(String guid) {
    try {
      api.http().change("PATCH", api.uri("v1/content/%s", guid), Json.write(labels())).ok();
    } catch (IOException e) {
      LOG.warn("The pin was written, but Connect still shows its old title: {}", e.getMessage());
    }
  }
}
