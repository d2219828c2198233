package io.icewake.cli;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.replica.TargetKinds;
import io.icewake.source.Changelog;
import io.icewake.source.internal.base.MemoryBudget;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the code to the directions that docs/architecture.md draws. */
class ArchitectureTest {
  /** A package may use only those before it. The kinds of target come between the two lists. */
  private static final List<String> BELOW_KINDS =
      List.of(
          "serializers",
          "source.internal.base",
          "source.internal.file",
          "source.internal.table",
          "source.internal.store",
          "source.internal.plan",
          "source.internal.keys",
          "source.internal.read",
          "source.internal.changelog",
          "source.internal.sql",
          "sink.internal.filter",
          "sink.internal.shape",
          "sink.internal.parquet",
          "sink.internal.options",
          "sink.internal.table",
          "sink.internal.commit",
          "sink.internal.work",
          "sink.internal.kind",
          "sink.internal.layout");

  private static final List<String> ABOVE_KINDS =
      List.of(
          "sink.internal.replica",
          "sink.internal.verify",
          "sink.internal.catalog",
          "sink.internal.schedule",
          "sink.internal.flink",
          "sink.internal.upkeep",
          "cli");

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("io.icewake");

  private static final List<String> KINDS =
      Stream.of(Mode.values()).map(mode -> "sink.internal." + mode).toList();

  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    List<String> order = Stream.of(BELOW_KINDS, KINDS, ABOVE_KINDS).flatMap(List::stream).toList();
    for (int i = 0; i < order.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(List.of(order.get(i))))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(order.subList(i + 1, order.size())))
          .check(CODE);
    }
    assertThat(CODE)
        .filteredOn(type -> type.getPackageName().contains(".internal"))
        .allMatch(
            type ->
                order.stream()
                    .anyMatch(name -> type.getPackageName().startsWith("io.icewake." + name)));
  }

  @Test
  void thereIsNoCycle() {
    slices()
        .matching("io.icewake.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(alwaysTrue(), equivalentTo(Changelog.class))
        .check(CODE);
  }

  @Test
  void onlyTheListOfKindsKnowsAKind() {
    for (String kind : packages(KINDS)) {
      noClasses()
          .that()
          .resideOutsideOfPackage(kind)
          .and()
          .doNotBelongToAnyOf(TargetKinds.class)
          .should()
          .dependOnClassesThat()
          .resideInAPackage(kind)
          .check(CODE);
    }
  }

  @Test
  void theVerifierSharesNoConclusionWithTheWriter() {
    noClasses()
        .that()
        .resideInAPackage("..sink.internal.verify")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..internal.kind", "..internal.replica", "..internal.work", "..internal.read")
        .check(CODE);
  }

  @Test
  void flinksRuntimeStaysAtTheEdges() {
    noClasses()
        .that()
        .resideInAPackage("io.icewake.*.internal..")
        .and()
        .resideOutsideOfPackages("..changelog..", "..sql", "..internal.flink", "..cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.flink.runtime..",
            "org.apache.flink.streaming..",
            "org.apache.flink.api.connector..",
            "org.apache.flink.metrics..")
        .check(CODE);
  }

  @Test
  void onlyTheBudgetAsksForTheHeapsSize() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(MemoryBudget.class)
        .should()
        .callMethod(Runtime.class, "maxMemory")
        .check(CODE);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            CODE.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .hasSizeGreaterThan(100)
        .doesNotHaveDuplicates();
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.icewake." + name + "..").toArray(String[]::new);
  }
}
