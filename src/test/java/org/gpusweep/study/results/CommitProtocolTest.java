package org.gpusweep.study.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.gpusweep.study.job.Grid;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tries a fault before every single change to the storage, and compares with an unbroken job. */
class CommitProtocolTest {
  private static final String JOB = "inflation: 1.5\nseed: 1..4\n";

  @TempDir static Path inputs;
  private static Grid job;
  private static Map<String, List<String>> unbroken;

  /** Nothing catches it, and the driver touches the storage no more. */
  private static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  @BeforeAll
  static void runUnbroken() throws IOException {
    job = Driver.grid(inputs, JOB + "keep: [placements]\n");
    MemoryStore store = new MemoryStore();
    Driver.run(store, job);
    unbroken = Driver.rows(store);
    assertThat(unbroken.get("runs")).hasSize(4);
    assertThat(unbroken.get("placements")).isNotEmpty();
  }

  @Test
  void killedAtAnyStepANewFolderResumesToTheUnbrokenRows() throws IOException {
    assertThat(killAtEachStep(new MemoryStore(), false)).isGreaterThan(30);
  }

  @Test
  void killedAtAnyStepOfRetryingFailuresAndAddingATableItResumes() throws IOException {
    MemoryStore start = new MemoryStore();
    Driver first = new Driver(start, Driver.grid(inputs, JOB), false);
    first.fails = run -> run.cell("seed").equals(2L);
    first.runAll();

    assertThat(killAtEachStep(start, false)).isGreaterThan(25);
  }

  @Test
  void killedAtAnyStepOfOverwritingItLeavesNoOldRow() throws IOException {
    MemoryStore start = new MemoryStore();
    Driver.run(start, Driver.grid(inputs, "seed: 7\nkeep: [nodes]\n"));

    assertThat(killAtEachStep(start, true)).isGreaterThan(35);
  }

  @Test
  void killedAtAnyStepOfOverwritingItNeverPassesForWholeWithAPartOfItsRows() throws IOException {
    MemoryStore start = new MemoryStore();
    Driver.run(start, Driver.grid(inputs, "seed: 7..9\n"));
    Set<String> seen = new HashSet<>();
    for (int step = 0; !seen.contains("new"); step++) {
      int fatal = step;
      MemoryStore store = start.copy();
      try {
        new Driver(
                store.through(
                    change -> {
                      if (change >= fatal) {
                        throw new Killed();
                      }
                    }),
                job,
                true)
            .runAll();
      } catch (Killed expected) {
        seen.add("killed");
      }
      Manifest manifest = StoredJson.read(store.read(FolderLayout.MANIFEST), Manifest.class, "");
      boolean complete = manifest.outcome().status().equals("complete");
      if (complete) {
        assertThat(Driver.rows(store)).as("step %d", step).isIn(Driver.rows(start), unbroken);
        seen.add(Driver.rows(store).equals(unbroken) ? "new" : "old");
      } else {
        assertThat(Completeness.of(store, Location.of("out"), manifest))
            .contains("has not finished");
      }
    }
    assertThat(seen).containsExactlyInAnyOrder("old", "killed", "new");
  }

  /** Gives the number of steps. */
  private static int killAtEachStep(MemoryStore start, boolean overwrite) throws IOException {
    for (int step = 0; ; step++) {
      int fatal = step;
      MemoryStore store = start.copy();
      MemoryStore.Hook kill =
          change -> {
            if (change >= fatal) {
              throw new Killed();
            }
          };
      try {
        new Driver(store.through(kill), job, overwrite).runAll();
        return step;
      } catch (Killed expected) {
        Map<String, List<String>> between = Driver.rows(store);
        assertThat(between.getOrDefault("runs", List.of())).doesNotHaveDuplicates();
        assertThat(between.getOrDefault("curves", List.of()))
            .hasSizeLessThanOrEqualTo(unbroken.get("curves").size());
        // An overwrite holds from its first step on, so the rerun needs no flag.
        new Driver(store, job, overwrite && step == 0).runAll();
        assertThat(Driver.rows(store)).as("killed at step %d", step).isEqualTo(unbroken);
        assertThat(store.list(FolderLayout.STAGING)).isEmpty();
      }
    }
  }

  @Test
  void aCommittedBatchIsNeverComputedAgainAndARunInRunsIsInEveryTable() throws IOException {
    int completedByTheNextDriver = 0;
    for (int step = 1; step < 10; step++) {
      MemoryStore store = new MemoryStore();
      int[] stepsLeft = {Integer.MAX_VALUE};
      MemoryStore.Hook kill =
          change -> {
            if (stepsLeft[0]-- <= 0) {
              throw new Killed();
            }
          };
      Driver driver = new Driver(store.through(kill), job, false);
      Driver.Attempt attempt = driver.attempt(0, 1, 2, 3);
      stepsLeft[0] = step;
      assertThatThrownBy(() -> driver.publish(attempt)).isInstanceOf(Killed.class);
      if (store.exists("runs")) {
        assertThat(Driver.rows(store)).isEqualTo(unbroken);
      } else {
        completedByTheNextDriver++;
      }

      assertThat(Driver.run(store, job)).isZero();
      assertThat(Driver.rows(store)).isEqualTo(unbroken);
    }
    assertThat(completedByTheNextDriver).isPositive();
  }

  @Test
  void aWriteThatFailsAtAnyStepStopsWithItsCauseAndTheFolderResumes() throws IOException {
    for (int step = 1; step < 30; step += 2) {
      int full = step;
      MemoryStore store = new MemoryStore();
      MemoryStore.Hook fill =
          change -> {
            if (change >= full) {
              throw new IOException("No space left on device");
            }
          };

      assertThatThrownBy(() -> Driver.run(store.through(fill), job))
          .isInstanceOfAny(StorageException.class, UncheckedIOException.class)
          .hasMessageEndingWith("No space left on device");
      Driver.run(store, job);
      assertThat(Driver.rows(store)).isEqualTo(unbroken);
    }
  }

  @Test
  void aSecondDriverAtAnyStepOfTheFirstDoublesNothing() throws IOException {
    int stopped = 0;
    for (int step = 0; step < 36; step++) {
      int moment = step;
      boolean overwrite = step % 3 == 2;
      MemoryStore store = new MemoryStore();
      MemoryStore.Hook second =
          change -> {
            if (change == moment) {
              new Driver(store, job, overwrite).runAll();
            }
          };
      try {
        Driver.run(store.through(second), job);
      } catch (StorageException e) {
        assertThat(e).hasMessageContaining("another gpusweep has taken over");
        stopped++;
      }
      assertThat(Driver.rows(store)).as("second driver at step %d", step).isEqualTo(unbroken);
      assertThat(
              StoredJson.read(store.read(FolderLayout.MANIFEST), Manifest.class, "")
                  .outcome()
                  .done())
          .isIn(0L, 4L);
    }
    assertThat(stopped).isGreaterThan(20);
  }

  @Test
  void aDriverThatWasOverwrittenTwiceStillCannotPublish() throws IOException {
    MemoryStore store = new MemoryStore();
    Driver old = new Driver(store, job, false);
    old.publish(old.attempt(0));
    new Driver(store, job, true).runAll();
    new Driver(store, job, true).runAll();

    assertThatThrownBy(() -> old.publish(old.attempt(1))).hasMessageContaining("taken over");
    assertThat(Driver.rows(store)).isEqualTo(unbroken);
  }

  @Test
  void repeatedAttemptsAndTasksThatOutliveTheirDriverAddNoRows() throws IOException {
    MemoryStore store = new MemoryStore();
    Driver dead = new Driver(store, job, false);
    dead.attempt(0, 1);
    dead.publish(dead.attempt(0, 1));
    Driver next = new Driver(store, job, false);

    assertThat(dead.folder.staging().isVisibleIn(store)).isFalse();
    dead.attempt(2, 3);
    assertThat(next.runAll()).isEqualTo(2);
    assertThat(Driver.rows(store)).isEqualTo(unbroken);
    assertThat(store.objects.keySet())
        .filteredOn(path -> path.endsWith(".parquet"))
        .allMatch(FolderLayout::isPartPath);
  }
}
