package dev.kindling.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.kindling.internal.loader.Packages;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The layering: verbs, then plans, then protobuf, then the transport; and what the API may show.
 */
class ArchitectureIT {
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(
              at ->
                  !at.matches(
                      Pattern.compile(
                          ".*/(dev/kindling/(it|oracle|testing|internal/proto)|test/dev/kindling)/.*")))
          .importPackages("dev.kindling");

  private static void only(List<String> users, String... used) {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            users.stream().map(name -> "dev.kindling." + name).toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used)
        .check(ALL);
  }

  @Test
  void eachLibraryStaysInItsLayer() {
    only(List.of("internal.transport"), "io.grpc..");
    only(
        List.of("internal.transport", "internal.wire", "internal.session"),
        "dev.kindling.internal.proto..");
    only(List.of("internal.spark"), "org.apache.spark..", "scala..");
    only(List.of("internal.arrow"), "org.apache.arrow..");
    only(List.of("internal.ship.."), "org.objectweb..");
  }

  @Test
  void verbsKnowNoProtobufAndTheTransportKnowsNoVerbs() {
    noClasses()
        .that()
        .resideInAnyPackage("..internal.verbs", "..internal.plan")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.google.protobuf..", "..internal.transport", "..internal.wire")
        .check(ALL);
    noClasses()
        .that()
        .resideInAPackage("..internal.transport")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.verbs", "..internal.plan", "..internal.session", "..frame")
        .check(ALL);
  }

  @Test
  void noPackagesFormACycleButThroughExceptionsAndValueTypes() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            DescribedPredicate.alwaysTrue(),
            DescribedPredicate.describe(
                "are exceptions or value types", ArchitectureIT::isExceptionOrValue))
        .check(ALL);
  }

  private static boolean isExceptionOrValue(JavaClass given) {
    JavaClass type = given.getBaseComponentType();
    return isApi(type)
        && (type.getPackageName().equals("dev.kindling.frame")
            || ((type.isRecord() || type.isEnum()) && type.getPackageName().equals("dev.kindling"))
            || type.getEnclosingClass().orElse(type).isAssignableTo(Exception.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cli", "local", "databricks", "jdbc"})
  void aModuleUsesNoOtherModulesInternals(String module) {
    String own = "dev.kindling." + module + "..";
    noClasses()
        .that()
        .resideInAPackage(own)
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage("dev.kindling..internal..")
                .and(JavaClass.Predicates.resideOutsideOfPackage(own)))
        .check(ALL);
  }

  @Test
  void theSpiNeedsNothingInternal() {
    noClasses()
        .that()
        .resideInAPackage("dev.kindling.spi")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.kindling..internal..")
        .check(ALL);
  }

  @Test
  void noStaticFieldCanBeSetFromOutsideItsClass() {
    fields()
        .that()
        .areStatic()
        .and()
        .areNotFinal()
        .should()
        .bePrivate()
        .allowEmptyShould(true)
        .check(ALL);
  }

  @Test
  void whatTravelsNeedsOnlyTheJdkAndSpark() {
    DescribedPredicate<JavaClass> travels =
        DescribedPredicate.describe("travel", type -> homeOf(type) == Packages.Home.RUNTIME);
    classes()
        .that(travels)
        .should()
        .onlyDependOnClassesThat(
            travels.or(
                JavaClass.Predicates.resideInAnyPackage(
                    "java..", "org.apache.spark..", "scala..", "org.jspecify..")))
        .check(ALL);
  }

  @Test
  void theCodecsNeedNothingOfTheClient() {
    DescribedPredicate<JavaClass> codec =
        DescribedPredicate.describe("are codecs", type -> homeOf(type) == Packages.Home.CODEC);
    // Batches is only in a signature of ArrowIpc, which a function cannot call.
    DescribedPredicate<JavaClass> client =
        DescribedPredicate.describe(
            "belong to the client",
            type ->
                homeOf(type) == Packages.Home.CLIENT
                    && !type.getName().equals("dev.kindling.Batches"));
    noClasses()
        .that(codec)
        .should()
        .dependOnClassesThat(
            client.or(JavaClass.Predicates.resideInAPackage("com.google.common..")))
        .check(ALL);
  }

  private static Packages.Home homeOf(JavaClass type) {
    return Packages.homeOf(type.getBaseComponentType().getName());
  }

  @Test
  void publicSignaturesShowOnlyTheJdkAndPublicTypes() {
    List<JavaClass> api =
        ALL.stream()
            .filter(type -> isApi(type) && type.getModifiers().contains(JavaModifier.PUBLIC))
            .toList();
    Stream<JavaClass> members =
        api.stream()
            .flatMap(type -> type.getMembers().stream())
            .filter(
                member ->
                    member.getModifiers().contains(JavaModifier.PUBLIC)
                        || member.getModifiers().contains(JavaModifier.PROTECTED))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream());
    Stream<JavaClass> parents =
        api.stream()
            .flatMap(
                type ->
                    Stream.concat(
                        type.getRawSuperclass().stream(), type.getRawInterfaces().stream()));
    assertThat(api).hasSizeGreaterThan(30);
    assertThat(
            Stream.concat(members, parents)
                .filter(
                    type ->
                        !type.isPrimitive()
                            && !isApi(type)
                            && !type.getPackageName().matches("javax?\\..*|org\\.junit\\..*"))
                .filter(type -> !isRunnerInterface(type))
                .map(JavaClass::getName))
        .isEmpty();
  }

  /** R and Python functions implement the executor's interface, which their Javadoc hides. */
  private static boolean isRunnerInterface(JavaClass type) {
    return type.getName()
        .matches(".*\\.task\\.(FunctionRunner.*|Host|Job\\$Shape|Failure\\$Foreign)");
  }

  private static boolean isApi(JavaClass type) {
    return type.getPackageName()
        .matches(
            "dev\\.kindling(\\.(frame|files|udf|spi|tools|polyglot|pins|local|local\\.launch))?");
  }

  @Test
  void theInterpretersNeedNothingOfTheClient() {
    noClasses()
        .that(
            DescribedPredicate.describe(
                "run R or Python", (JavaClass type) -> homeOf(type) == Packages.Home.POLYGLOT))
        .should()
        .dependOnClassesThat(
            DescribedPredicate.describe(
                "belong to the client", (JavaClass type) -> homeOf(type) == Packages.Home.CLIENT))
        .check(ALL);
  }
}
