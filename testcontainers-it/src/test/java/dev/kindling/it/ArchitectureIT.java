package dev.kindling.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The layering: verbs, then plans, then protobuf, then the transport; and what the API may show.
 */
@Tag("once")
class ArchitectureIT {
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(
              at -> !at.matches(Pattern.compile(".*/dev/kindling/(it|testing|internal/proto)/.*")))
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
    slices().matching("dev.kindling.internal.(**)").should().beFreeOfCycles().check(ALL);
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
                            && !type.getPackageName().matches("java\\..*|org\\.junit\\..*"))
                .map(JavaClass::getName))
        .isEmpty();
  }

  private static boolean isApi(JavaClass type) {
    return type.getPackageName().matches("dev\\.kindling(\\.(frame|udf|local))?");
  }
}
