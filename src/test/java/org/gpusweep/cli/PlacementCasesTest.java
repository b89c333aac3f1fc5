package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.features.phases.PhaseTables;
import org.gpusweep.engine.features.phases.PhaseTotals;
import org.gpusweep.engine.rules.scores.Registry;
import org.gpusweep.engine.simulation.Simulator;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.fragmentation.FragmentationClasses;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.SharedData;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** simon's recorded decisions, reached from each case's job file. */
class PlacementCasesTest {

  @TestFactory
  Stream<DynamicTest> everyCaseMatchesSimon() throws IOException {
    List<Path> cases;
    try (Stream<Path> entries = Files.list(SharedData.path("cases/placement"))) {
      cases = entries.filter(Files::isDirectory).sorted().toList();
    }
    assertThat(cases).isNotEmpty();
    return cases.stream()
        .map(
            folder ->
                DynamicTest.dynamicTest(
                    folder.getFileName().toString(),
                    () -> {
                      checkEvents(folder);
                      checkPhases(folder);
                    }));
  }

  private static void checkEvents(Path folder) throws IOException {
    Finished finished = Cli.run("simulate", folder.resolve("job.yaml"), "--placements", "-");
    assertThat(finished.err()).isEmpty();
    List<Map<String, String>> expected = rows(Files.readString(folder.resolve("events.csv")));
    // simon's descheduling is not repeatable, so those cases record the first pass alone.
    List<Map<String, String>> actual =
        rows(finished.out()).stream()
            .filter(row -> !deschedules(folder) || row.get("phase").equals("schedule"))
            .toList();

    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < expected.size(); i++) {
      Map<String, String> theirs = expected.get(i);
      Map<String, String> ours = actual.get(i);
      for (String column : List.of("phase", "event", "pod", "node", "gpus", "allocated_milli")) {
        boolean unrecorded =
            theirs.get(column).isEmpty()
                && (column.equals("gpus") || theirs.get("event").equals("leave"));
        if (!unrecorded) {
          assertThat(ours.get(column)).as("%s of %s", column, theirs).isEqualTo(theirs.get(column));
        }
      }
      assertThat(number(ours, "fragmented_milli"))
          .as("%s", theirs)
          .isCloseTo(number(theirs, "fragmented_milli"), within(0.0051));
    }
  }

  private static void checkPhases(Path folder) throws IOException {
    Registry registry = Registry.builtIn();
    Settings settings =
        JobSpec.read(folder.resolve("job.yaml").toString()).grid(registry).run(0).settings();
    List<PhaseTotals> actual =
        new Simulator(registry).run(settings, Set.of()).rows(PhaseTables.PHASES);
    List<Map<String, String>> expected = rows(Files.readString(folder.resolve("phases.csv")));

    if (!deschedules(folder)) {
      assertThat(actual).hasSameSizeAs(expected);
    }
    for (int i = 0; i < expected.size(); i++) {
      Map<String, String> theirs = expected.get(i);
      PhaseTotals ours = actual.get(i);
      assertThat(theirs)
          .containsEntry("phase", ours.phase())
          .containsEntry("cpu_allocated_milli", "" + ours.cpuAllocatedMilli())
          .containsEntry("gpus_in_use", "" + ours.gpusInUse())
          .containsEntry("allocated_milli", "" + ours.allocatedMilli());
      FragmentationClasses classes = ours.classes();
      Map.of(
              "q1_lack_both", classes.q1LackBoth(),
              "q2_lack_gpu", classes.q2LackGpu(),
              "q3_satisfied", classes.q3Satisfied(),
              "q4_lack_cpu", classes.q4LackCpu(),
              "xl_satisfied", classes.xlSatisfied(),
              "xr_lack_cpu", classes.xrLackCpu(),
              "no_access", classes.noAccess())
          .forEach(
              (column, milli) ->
                  assertThat(milli)
                      .as("%s of %s", column, theirs)
                      .isCloseTo(number(theirs, column), within(5.001)));
    }
  }

  private static boolean deschedules(Path folder) {
    return folder.getFileName().toString().startsWith("deschedule");
  }

  private static double number(Map<String, String> row, String column) {
    return Double.parseDouble(row.get(column));
  }

  private static List<Map<String, String>> rows(String csv) throws IOException {
    return new CsvMapper()
        .readerForMapOf(String.class)
        .with(CsvSchema.emptySchema().withHeader())
        .<Map<String, String>>readValues(csv)
        .readAll();
  }
}
