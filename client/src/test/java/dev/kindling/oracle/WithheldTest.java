package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.Guards;
import dev.kindling.internal.ship.Shipment;
import dev.kindling.udf.PerExecutor;
import dev.kindling.udf.Scalar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What a function cannot use stays here, and using it all the same is an error that says what to
 * do.
 */
@SuppressWarnings("all")
class WithheldTest {
  private static final String CONSTANT = "constant-secret";
  private static String password = "static-secret";
  private static String shown = "static-shown";

  private final Cluster cluster = new Cluster();

  static final class Account {
    private final String user = new String("field-shown");
    private final String token = new String("field-secret");

    String getUser() {
      return user;
    }

    String getToken() {
      return token;
    }

    String getPassword() {
      return password + CONSTANT;
    }
  }

  static final class Label {
    @Override
    public String toString() {
      return dev.kindling.Functions.col("a").toString();
    }
  }

  static final class Hidden {
    static String name() {
      return "hidden";
    }
  }

  static final class Worker {
    static final Thread THREAD = new Thread(() -> {});

    public String getName() {
      return THREAD.getName();
    }
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  /** All that is sent for a function, with its own jar unpacked. */
  private String sent(Scalar.Of1<Object> function) throws IOException {
    Shipment shipment = cluster.pack(function);
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    new ObjectOutputStream(all).writeObject(shipment.code());
    for (var artifact : shipment.artifacts()) {
      artifact.bytes().copyTo(all);
      try (ZipInputStream jar = new ZipInputStream(artifact.bytes().openStream())) {
        while (jar.getNextEntry() != null) {
          jar.transferTo(all);
        }
      }
    }
    return all.toString(StandardCharsets.ISO_8859_1);
  }

  @Test
  void onlyTheFieldsThatAFunctionCanReadAreSent() throws IOException {
    List<Account> accounts = List.of(new Account());
    assertThat(sent(x -> accounts.get(0).getUser() + shown + "code-shown"))
        .contains("field-shown", "static-shown", "code-shown")
        .doesNotContain("field-secret", "static-secret", "constant-secret");
  }

  @Test
  void aMapperSeesOnlyTheObjectsThatItCanBeGiven() throws IOException {
    Account account = new Account();
    assertThat(sent(x -> new com.google.gson.Gson().toJson(account.getUser())))
        .contains("field-shown")
        .doesNotContain("field-secret", "static-secret", "constant-secret");
  }

  @Test
  void aFieldReadByNameBringsNoOtherClassesStatics() throws IOException {
    assertThat(
            sent(
                x ->
                    Class.forName("dev.kindling.oracle.WithheldTest$Hidden")
                            .getDeclaredField("none")
                            .get(null)
                        + shown))
        .doesNotContain("static-secret");
  }

  @Test
  void aSharedValuesUnusedGetterBringsNoStatic() throws IOException {
    PerExecutor<Account> account = PerExecutor.of(Account::new);
    assertThat(sent(x -> account.get().getUser()))
        .doesNotContain("static-secret", "constant-secret");
  }

  @Test
  void aToStringThatUsesTheClientFailsAndIsNotLeftOut() {
    Label label = new Label();
    assertThatThrownBy(() -> cluster.run(x -> String.valueOf(label)))
        .hasMessageContainingAll("Label.toString was not sent", "calls Functions.col");
  }

  @Test
  void aStaticThatOnlyAMapperReadsAndThatCannotTravelFailsWithItsPath() {
    assertThatThrownBy(
            () ->
                cluster.run(
                    x ->
                        new com.fasterxml.jackson.databind.ObjectMapper()
                            .writeValueAsString(new Worker())))
        .hasMessageContainingAll("Worker.THREAD was not sent", "a java.lang.Thread cannot be sent");
  }

  @Test
  void codeThatWasNotSentNamesShip() throws Exception {
    Scalar.Of1<Object> byComputedName =
        x -> {
          Method method =
              Class.forName(WithheldTest.class.getName() + "$Hid" + (x == null ? "" : "den"))
                  .getDeclaredMethod("name");
          method.setAccessible(true);
          return method.invoke(null);
        };
    Scalar.Of1<Object> mentioning = x -> x instanceof Hidden ? null : byComputedName.apply(x);
    assertThatThrownBy(() -> cluster.run(mentioning))
        .rootCause()
        .hasMessageContainingAll("Hidden.name was not sent", "Spark.builder().ship(...)");
    try (Cluster told = new Cluster(Hidden.class)) {
      assertThat(told.run(mentioning)).isEqualTo("hidden");
    }
  }

  @Test
  void exitIsAnErrorOfTheFunction() {
    assertThatThrownBy(
            () ->
                cluster.run(
                    x -> {
                      System.exit(3);
                      return x;
                    }))
        .hasMessageContaining("tried to end the JVM with status 3");
  }

  @Test
  void aLoopEndsWhenItsTaskIsCancelled() throws Exception {
    Code code =
        cluster.ship(
            x -> {
              Thread.currentThread().interrupt();
              for (int i = 0; ; i++) {}
            });
    Runnable unwatch = Guards.watch(() -> true);
    try {
      assertThatThrownBy(() -> cluster.run(code)).hasMessageContaining("cancelled");
    } finally {
      unwatch.run();
      Thread.interrupted();
    }
  }

  @Test
  void theContentsSayWhatTravelsAndWhyButShowNoValue() {
    String key = "captured-secret";
    double[] weights = new double[1000];
    List<Shipment.Item> contents =
        cluster
            .pack((Scalar.Of1<Object>) x -> Splitter.on(key).splitToList(password + weights[0]))
            .contents();
    assertThat(
            contents.stream().map(item -> item.kind() + ": " + item.name().replaceFirst("-.*", "")))
        .contains(
            "captured value: key (String)",
            "captured value: weights (double[])",
            "static field: dev.kindling.oracle.WithheldTest.password",
            "class: dev.kindling.oracle.WithheldTest",
            "library: guava");
    assertThat(contents)
        .filteredOn(item -> item.name().startsWith("weights"))
        .singleElement()
        .matches(item -> item.bytes() / 100 == 80);
    assertThat(contents)
        .filteredOn(item -> item.kind().equals("static field"))
        .singleElement()
        .matches(
            item -> item.why().startsWith("read by dev.kindling.oracle.WithheldTest.theContents"));
    assertThat(contents.toString()).doesNotContain("-secret");
  }

  @Test
  void aFunctionIsPureOnlyIfItIsSeenToBe() {
    Map<Object, Object> memo = new HashMap<>();
    AtomicLong counter = new AtomicLong();
    assertThat(
            Stream.<Scalar.Of1<Object>>of(
                    x -> Math.sqrt((Long) x) + shown,
                    x -> memo.get(x),
                    x -> Splitter.on(' '),
                    x -> Math.random(),
                    x -> UUID.randomUUID(),
                    x -> counter.incrementAndGet())
                .map(function -> cluster.ship(function).purity().name()))
        .containsExactly("PURE", "UNKNOWN", "UNKNOWN", "IMPURE", "IMPURE", "IMPURE");
  }
}
