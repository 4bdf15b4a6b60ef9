package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Ordinary Java and Kotlin gives the same answer when it is shipped, or is refused. */
class IdiomsTest {
  private static final Cluster CLUSTER = new Cluster();

  @AfterAll
  static void close() {
    CLUSTER.close();
  }

  private static List<Idioms.Idiom> all() throws ReflectiveOperationException {
    // Kotlin is compiled after Java.
    Idioms kotlin =
        Class.forName("dev.kindling.oracle.KotlinIdioms")
            .asSubclass(Idioms.class)
            .getConstructor()
            .newInstance();
    return Stream.of(
            new LanguageIdioms(),
            new StaticIdioms(),
            new CollectionIdioms(),
            new JdkValueIdioms(),
            new SerializationIdioms(),
            new ReflectionIdioms(),
            new LibraryIdioms(),
            kotlin)
        .flatMap(idioms -> idioms.all().stream())
        .toList();
  }

  @TestFactory
  Stream<DynamicTest> eachIsEqualOrRefusedForItsReason() throws ReflectiveOperationException {
    return all().stream().map(idiom -> DynamicTest.dynamicTest(idiom.name(), () -> check(idiom)));
  }

  private static void check(Idioms.Idiom idiom) throws Exception {
    Optional<String> refusal = Oracle.compare(CLUSTER, idiom.setup().function());
    if (idiom.refusedWith() == null) {
      assertThat(refusal).as(idiom.name()).isEmpty();
    } else {
      assertThat(refusal.orElse("it travelled")).as(idiom.name()).contains(idiom.refusedWith());
    }
  }

  private static final class Forgetful {
    transient int value = 1;
  }

  @Test
  void theOracleNoticesADifference() {
    Forgetful forgetful = new Forgetful();
    assertThatThrownBy(() -> Oracle.compare(CLUSTER, x -> forgetful.value))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("on the cluster");
  }

  @Test
  void fewAreRefused() throws ReflectiveOperationException {
    List<Idioms.Idiom> idioms = all();
    long refused = idioms.stream().filter(idiom -> idiom.refusedWith() != null).count();
    System.out.println(refused + " of " + idioms.size() + " idioms are refused");
    assertThat(idioms).hasSizeGreaterThanOrEqualTo(200);
    assertThat(refused * 100.0 / idioms.size()).isLessThan(5);
  }
}
