package org.gpusweep;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gpusweep.engine.scenario.ReplayMode;
import org.gpusweep.model.Internal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  /** A package imports only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "model",
          "fragmentation",
          "plugin",
          "engine.spec",
          "engine.scheduler",
          "engine.rules.domains",
          "engine.rules.scores",
          "engine.rules.filters",
          "engine.core",
          "engine.scenario",
          "engine.queue",
          "engine.features",
          "engine.simulation",
          "engine.advice",
          "input.text",
          "input.trace",
          "input.data",
          "input.kube",
          "study.simon",
          "study.job",
          "study.results",
          "study.comparison",
          "study.plan",
          "study.sweep",
          "study.tune",
          "study.report",
          "cli");

  private static final Set<String> OFFERED = Set.of("model", "fragmentation", "plugin", "cli");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("org.gpusweep");

  @Test
  void everyClassIsInALayer() {
    classes().should().resideInAnyPackage(packages(LAYERS)).check(PRODUCT);
  }

  @Test
  void aPackageImportsOnlyThoseBeforeIt() {
    for (int i = 0; i < LAYERS.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LAYERS.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(LAYERS.subList(i + 1, LAYERS.size())))
          .check(PRODUCT);
    }
  }

  @Test
  void theEngineNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAnyPackage(packages(LAYERS.subList(0, LAYERS.indexOf("input.text"))))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("java..", "org.gpusweep..", "org.jspecify..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.spark.., study.sweep",
    "io.fabric8.., input.kube",
    "dev.cel.., input.kube.cel",
    "picocli.., cli",
    "org.ojalgo.., study.plan"
  })
  void aLibraryStaysInOnePackage(String library, String layer) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of(layer)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  @Test
  void sparkSqlIsUsedOnlyThroughItsPublicApi() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.spark.sql.catalyst..",
            "org.apache.spark.sql.classic..",
            "org.apache.spark.sql.execution..",
            "org.apache.spark.unsafe..")
        .check(PRODUCT);
  }

  @Test
  void theSchedulerKnowsNoConcretePlugin() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("engine.scheduler")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(List.of("engine.rules")))
        .check(PRODUCT);
  }

  @Test
  void inputsKnowOnlyTheModel() {
    noClasses()
        .that()
        .resideInAPackage("org.gpusweep.input..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(List.of("fragmentation", "plugin", "engine")))
        .check(PRODUCT);
  }

  @Test
  void noFeatureImportsAnother() {
    slices()
        .matching("org.gpusweep.engine.features.(*)..")
        .should()
        .notDependOnEachOther()
        .check(PRODUCT);
  }

  @Test
  void onlyTheScenarioAndTheQueueAskForTheReplayMode() {
    noClasses()
        .that()
        .resideInAPackage("org.gpusweep.engine..")
        .and()
        .resideOutsideOfPackages(packages(List.of("engine.scenario", "engine.queue")))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ReplayMode.class)
        .check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void noStaticFieldCanBeReassignedSinceTasksShareAJvm() {
    fields()
        .that()
        .areStatic()
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .beFinal()
        .check(PRODUCT);
  }

  @Test
  void everyPackageOutsideTheOfferedApiIsMarkedInternal() {
    List<String> unmarked = new ArrayList<>();
    for (JavaClass type : PRODUCT) {
      String name = type.getPackageName().substring("org.gpusweep.".length());
      if (!OFFERED.contains(name) && !type.getPackage().isAnnotatedWith(Internal.class)) {
        unmarked.add(name);
      }
    }
    assertThat(unmarked).isEmpty();
  }

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> "org.gpusweep." + layer + "..").toArray(String[]::new);
  }
}
