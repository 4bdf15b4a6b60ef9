package dev.kindling.pins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.testing.WebServer;
import dev.kindling.testing.WebServer.Request;
import dev.kindling.testing.WebServer.Response;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
  private static final Frame TWO = Frame.of(Column.ofLongs("x", 1, 2));

  private volatile WebServer.Handler predict;
  private volatile Response prototype = Response.of(404, "");
  private final WebServer api =
      new WebServer(
          request -> request.path().equals("/predict") ? predict.answer(request) : prototype);
  private final VetiverEndpoint endpoint = Vetiver.endpoint(api.uri());

  @AfterEach
  void stop() {
    api.close();
  }

  private void reply(String json) {
    predict = request -> Response.ok(json.replace('\'', '"'));
  }

  private static Response doubled(Request request) {
    List<Long> values = new ArrayList<>();
    for (JsonElement row : JsonParser.parseString(request.text()).getAsJsonArray()) {
      values.add(2 * row.getAsJsonObject().get("x").getAsLong());
    }
    return Response.ok("{\"predict\": " + values + "}");
  }

  private String lastBody() {
    return api.requests().get(api.requests().size() - 1).text().replace('"', '\'');
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "[{'.pred': 1.5}, {'.pred': 2}]|`.pred` double|[[1.5], [2.0]]",
        "[{}, {'.pred': 2}]|`.pred` double|[[null], [2.0]]",
        "[{'.pred_class': 'NA'}, {'.pred_class': 'NA'}]|`.pred_class` string|[[NA], [NA]]",
        "[{'a': 0.5, 'b': true}, {'b': false, 'a': 1}]|a double, b boolean|[[0.5, true], [1.0, false]]",
        "[{'a': [{'t': 1}]}, {'a': []}]|a array<struct<t: double>>|[[[{t: 1.0}]], [[]]]",
        "{'.pred': [1, 'NA']}|`.pred` double|[[1.0], [null]]",
        "{'.pred': ['-Inf', 'NaN']}|`.pred` double|[[-Infinity], [NaN]]",
        "{'predict': ['a', null]}|predict string|[[a], [null]]",
        "{'predict': [9007199254740993, 1]}|predict long|[[9007199254740993], [1]]",
        "{'predict': [[1, 2], [3, 4.5]]}|predict array<double>|[[[1.0, 2.0]], [[3.0, 4.5]]]",
        "['a', 'b']|`.pred` string|[[a], [b]]"
      })
  void readsEachShapeOfReply(String json, String columns, String values) throws Exception {
    reply(json);
    Frame scored = endpoint.apply(TWO);
    assertThat(scored.select("x")).isEqualTo(TWO);
    assertThat(scored.drop("x").schema()).isEqualTo(Schema.parse(columns));
    assertThat(scored.drop("x").rows().stream().map(row -> row.values()).toList())
        .hasToString(values);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'.pred': 7}", "{'.pred': [7]}", "[{'.pred': 7}]", "7"})
  void readsTheReplyForOneRow(String json) throws Exception {
    reply(json);
    assertThat(endpoint.apply(TWO.head(1)).doubles(".pred")).containsExactly(7);
    assertThat(lastBody()).isEqualTo("[{'x':1}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'.pred': 7}|gave 1 predictions for 2 rows",
        "[{'.pred': 7}]|gave 1 predictions for 2 rows",
        "{'a': [1, 2], 'b': [1, 2, 3]}|gave 3 predictions for 2 rows",
        "[]|gave 0 predictions for 2 rows",
        "{'error': 'no model'}|gave no predictions: no model",
        "{'predict': [1, 'a']}|several types",
        "{'x': [1, 2]}|which the input already has",
        "<html>|did not answer in JSON"
      })
  void refusesAReplyThatDoesNotFitTheRows(String json, String problem) {
    reply(json);
    assertThatThrownBy(() -> endpoint.apply(TWO)).hasMessageContaining(problem);
  }

  @Test
  void sendsEveryValueExactly() throws Exception {
    reply("[1, 2]");
    endpoint.apply(
        Frame.builder("`a\"b` double, n long, s string, day date")
            .add(0.1 + 0.2, Long.MAX_VALUE, "é\n", LocalDate.of(2020, 1, 2))
            .add(Double.NEGATIVE_INFINITY, null, null, null)
            .build());
    assertThat(lastBody())
        .isEqualTo(
            "[{'a\\'b':0.30000000000000004,'n':9223372036854775807,'s':'é\\n','day':'2020-01-02'},"
                + "{'a\\'b':'-Inf','n':null,'s':null,'day':null}]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"X\": {\"type\": \"numeric\", \"example\": null, \"details\": []}}",
        "{\"type\": \"object\", \"properties\": {\"X\": {}, \"z\": {}}, \"required\": [\"X\"]}"
      })
  void sendsOnlyTheColumnsOfThePrototype(String json) throws Exception {
    prototype = Response.ok(json);
    reply("[1, 2]");
    Frame scored = endpoint.apply(TWO.with(Column.ofStrings("name", "Ana", "Ben")));
    assertThat(lastBody()).isEqualTo("[{'X':1},{'X':2}]");
    assertThat(scored.columnNames()).containsExactly("x", "name", ".pred");
  }

  @Test
  void chosenColumnsTakeThePrototypesPlace() throws Exception {
    prototype = Response.ok("{\"x\": {}}");
    reply("[1, 2]");
    endpoint.columns("id", "x").apply(TWO.with(Column.ofInts("id", 7, 8)));
    assertThat(lastBody()).isEqualTo("[{'id':7,'x':1},{'id':8,'x':2}]");
  }

  @Test
  void rowsStayInStepWhenTheFirstBatchEndsLast() throws Exception {
    CountDownLatch lastAsked = new CountDownLatch(1);
    predict =
        request -> {
          if (request.text().contains(":99}")) {
            lastAsked.countDown();
          } else if (request.text().contains(":0}") && !lastAsked.await(60, TimeUnit.SECONDS)) {
            return Response.of(500, "the other batches waited for the first");
          }
          return doubled(request);
        };
    Frame rows = Frame.of(Column.ofInts("x", IntStream.range(0, 100).toArray()));
    assertThat(endpoint.batchSize(7).apply(rows).longs("predict"))
        .containsExactly(IntStream.range(0, 100).mapToLong(x -> 2L * x).toArray());
    assertThat(api.count("/predict")).isEqualTo(15);
  }

  @Test
  void tasksShareTheLimitOnOpenRequests() throws Exception {
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    CountDownLatch full = new CountDownLatch(3);
    predict =
        request -> {
          most.accumulateAndGet(open.incrementAndGet(), Math::max);
          full.countDown();
          full.await(60, TimeUnit.SECONDS);
          // A fourth request would come in this time. The test passes however long it takes.
          Thread.sleep(10);
          open.decrementAndGet();
          return doubled(request);
        };
    Frame rows = Frame.of(Column.ofInts("x", IntStream.range(0, 8).toArray()));
    Callable<Frame> task = () -> endpoint.batchSize(1).concurrency(3).apply(rows);
    ExecutorService threads = Executors.newFixedThreadPool(3);
    for (Future<Frame> scored : threads.invokeAll(List.of(task, task, task))) {
      assertThat(scored.get().rowCount()).isEqualTo(8);
    }
    threads.shutdown();
    assertThat(most).hasValue(3);
  }

  @Test
  void aBusyApiAndABrokenReplyAreTriedAgain() throws Exception {
    predict =
        request ->
            switch ((int) api.count("/predict")) {
              case 1 -> doubled(request).cutShort();
              case 2 -> Response.busy();
              default -> doubled(request);
            };
    assertThat(endpoint.apply(TWO).longs("predict")).containsExactly(2, 4);
  }

  @Test
  void retriesEnd() {
    predict = request -> Response.busy();
    assertThatThrownBy(() -> endpoint.retries(2).apply(TWO)).hasMessageContaining("answered 503");
    assertThat(api.count("/predict")).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"500|{\"error\": \"500\", \"message\": \"x is bad\"}", "422|x is bad"})
  void theModelsOwnErrorIsShownAndNotRepeated(int status, String body) {
    predict = request -> Response.of(status, body);
    assertThatThrownBy(() -> endpoint.apply(TWO))
        .hasMessage("%spredict answered %s: x is bad", api.uri(), status);
    assertThat(api.count("/predict")).isEqualTo(1);
  }

  @Test
  void aReplyThatStallsTimesOut() {
    predict = request -> new Response(200, Map.of("Stall", "yes"), new byte[] {'['}, 100);
    assertThatThrownBy(() -> endpoint.retries(0).timeout(Duration.ofMillis(200)).apply(TWO))
        .hasMessageContaining("was silent for 0.2 s");
  }
}
