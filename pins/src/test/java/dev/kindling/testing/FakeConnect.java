package dev.kindling.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.kindling.testing.WebServer.Request;
import dev.kindling.testing.WebServer.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * A stand-in for Posit Connect under the path {@code /rsc/}, with the calls that R's pins makes.
 * Its key belongs to the user {@code ana}. It lists two pins on a page.
 */
public final class FakeConnect implements AutoCloseable {
  public static final String KEY = "S3cr3tK3yOfTheStandIn0123456789a";

  private static final Pattern CONTENT =
      Pattern.compile("__api__/v1/content/([^/]+)(?:/(bundles|deploy))?(?:/(\\d+))?");
  private static final Pattern FILE = Pattern.compile("content/([^/]+)/(?:_rev(\\d+)/)?(.+)");

  /** A piece of content. */
  public static final class Content {
    public final Map<String, Map<String, byte[]>> bundles = new LinkedHashMap<>();
    public String owner;
    public String name;
    public String title;
    public String access;
    public String active;
    public String mode = "unknown";
    public String category = "";
  }

  private final Map<String, Content> contents = new LinkedHashMap<>();
  private final WebServer server = new WebServer(this::answer);
  private volatile WebServer.Handler fault = request -> null;
  private int lastId = 7;
  private int polls;
  private Runnable deployment;

  public URI uri() {
    return server.uri().resolve("rsc/");
  }

  public WebServer server() {
    return server;
  }

  public Map<String, String> environment() {
    return Map.of("CONNECT_SERVER", uri().toString(), "CONNECT_API_KEY", KEY);
  }

  /** Lets a handler answer first. Where it gives null, the server answers as usual. */
  public void intercept(WebServer.Handler handler) {
    fault = handler;
  }

  public synchronized List<Content> contents() {
    return List.copyOf(contents.values());
  }

  /** Deploys the files of a version's folder. */
  public synchronized Content publish(String owner, String name, Path folder) throws IOException {
    Content content =
        contents.values().stream()
            .filter(one -> one.owner.equals(owner) && one.name.equals(name))
            .findFirst()
            .orElseGet(() -> contents.get(create(owner, name)));
    Map<String, byte[]> files = new HashMap<>();
    try (Stream<Path> children = Files.list(folder)) {
      for (Path file : children.toList()) {
        files.put(file.getFileName().toString(), Files.readAllBytes(file));
      }
    }
    content.active = Integer.toString(++lastId);
    content.bundles.put(content.active, files);
    content.mode = "static";
    content.category = "pin";
    return content;
  }

  private String create(String owner, String name) {
    Content content = new Content();
    content.owner = owner;
    content.name = name;
    String guid = "guid-" + owner.hashCode() + "-" + name;
    contents.put(guid, content);
    return guid;
  }

  private Response answer(Request request) throws Exception {
    Response intercepted = fault.answer(request);
    return intercepted != null ? intercepted : usual(request);
  }

  /** The answer that the server gives when nothing intercepts the request. */
  public synchronized Response usual(Request request) throws IOException {
    if (!("Key " + KEY).equals(request.authorization())) {
      return json(401, Map.of("error", "Cannot log in with " + request.authorization()));
    }
    String path = request.path().replaceFirst("^/+rsc/", "");
    Matcher content = CONTENT.matcher(path);
    if (content.matches() && contents.containsKey(content.group(1))) {
      return content(request, content.group(1), content.group(2), content.group(3));
    }
    Matcher file = FILE.matcher(path);
    if (file.matches() && contents.containsKey(file.group(1))) {
      Content owner = contents.get(file.group(1));
      String bundle = file.group(2) != null ? file.group(2) : owner.active;
      byte[] bytes = owner.bundles.getOrDefault(bundle, Map.of()).get(file.group(3));
      return bytes == null ? Response.of(404, "") : Response.of(200, Map.of(), bytes);
    }
    if (path.startsWith("__api__/v1/users/")) {
      return json(200, Map.of("username", path.replaceFirst(".*/user-", "")));
    }
    return switch (request.method() + " " + path.replaceFirst("^__api__/", "")) {
      case "GET server_settings" -> json(200, Map.of("version", "stand-in"));
      case "GET users/current/" -> json(200, Map.of("username", "ana"));
      case "GET applications/" -> applications(parameter(request, "start"));
      case "GET v1/content" ->
          json(
              200,
              contents.keySet().stream()
                  .filter(guid -> contents.get(guid).name.equals(parameter(request, "name")))
                  .map(this::describe)
                  .toList());
      case "POST v1/content" -> {
        JsonObject fields = JsonParser.parseString(request.text()).getAsJsonObject();
        String guid = create("ana", fields.get("name").getAsString());
        contents.get(guid).title = fields.get("title").getAsString();
        contents.get(guid).access = fields.get("access_type").getAsString();
        yield json(200, describe(guid));
      }
      case "GET v1/tasks/task" -> {
        boolean finished = ++polls % 2 == 0;
        if (finished) {
          deployment.run();
        }
        yield json(200, Map.of("finished", finished, "code", 0, "error", "", "last", polls));
      }
      default -> json(404, Map.of("error", "The requested object does not exist."));
    };
  }

  private static String parameter(Request request, String name) {
    Matcher value = Pattern.compile("(?:^|&)" + name + "=([^&]*)").matcher(request.query());
    return value.find() ? URLDecoder.decode(value.group(1), UTF_8) : "";
  }

  private Response applications(String start) {
    List<Map<String, String>> pins =
        contents.values().stream()
            .filter(one -> one.category.equals("pin"))
            .map(one -> Map.of("name", one.name, "owner_username", one.owner))
            .toList();
    int from = start.isEmpty() ? 0 : Integer.parseInt(start);
    return json(
        200,
        Map.of("applications", pins.stream().skip(from).limit(2).toList(), "total", pins.size()));
  }

  private Map<String, String> describe(String guid) {
    Content content = contents.get(guid);
    Map<String, String> fields = new HashMap<>();
    fields.put("guid", guid);
    fields.put("owner_guid", "user-" + content.owner);
    fields.put("content_url", uri() + "content/" + guid + "/");
    fields.put("bundle_id", content.active);
    fields.put("app_mode", content.mode);
    fields.put("content_category", content.category);
    return fields;
  }

  private Response content(Request request, String guid, String part, String id)
      throws IOException {
    Content content = contents.get(guid);
    switch (request.method() + " " + part) {
      case "PATCH null" ->
          content.title =
              JsonParser.parseString(request.text()).getAsJsonObject().get("title").getAsString();
      case "DELETE null" -> {
        contents.remove(guid);
        return Response.of(204, "");
      }
      case "DELETE bundles" -> content.bundles.remove(id);
      case "GET bundles" -> {
        return json(
            200,
            content.bundles.keySet().stream()
                .sorted()
                .map(
                    bundle ->
                        Map.of(
                            "id",
                            bundle,
                            "created_time",
                            "2026-01-02T03:04:05Z",
                            "active",
                            bundle.equals(content.active),
                            "size",
                            1))
                .toList());
      }
      case "POST bundles" -> {
        String bundle = Integer.toString(++lastId);
        content.bundles.put(bundle, unpack(request.body()));
        return json(200, Map.of("id", bundle));
      }
      case "POST deploy" -> {
        String bundle =
            JsonParser.parseString(request.text()).getAsJsonObject().get("bundle_id").getAsString();
        String manifest = new String(content.bundles.get(bundle).get("manifest.json"), UTF_8);
        JsonObject metadata =
            JsonParser.parseString(manifest).getAsJsonObject().getAsJsonObject("metadata");
        deployment =
            () -> {
              content.active = bundle;
              content.mode = metadata.get("appmode").getAsString();
              content.category = metadata.get("content_category").getAsString();
            };
        return json(202, Map.of("task_id", "task"));
      }
      default -> {}
    }
    return json(200, describe(guid));
  }

  private static Map<String, byte[]> unpack(byte[] archive) throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new GZIPInputStream(new ByteArrayInputStream(archive)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        files.put(entry.getName().replaceFirst("^\\./", ""), tar.readAllBytes());
      }
    }
    return files;
  }

  private static Response json(int status, Object value) {
    return Response.of(
        status,
        Map.of("Content-Type", "application/json"),
        new Gson().toJson(value).getBytes(UTF_8));
  }

  @Override
  public void close() {
    server.close();
  }
}
