package org.gpusweep.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.gpusweep.study.results.Backlog;
import org.junit.jupiter.api.Test;

/** Plays sweeps on an imagined clock. */
class WavesTest {
  private record Running(double endMs, Batch batch, Batch.Report report) {}

  private record Played(int[] timesRun, int batches, double busyShare) {}

  private static Played play(int runs, int cores, IntToDoubleFunction costMs) {
    BitSet all = new BitSet();
    all.set(0, runs);
    Waves waves = new Waves(List.of(new Backlog.Group(List.of("runs"), all)));
    Queue<Batch> waiting = new ArrayDeque<>();
    Queue<Running> running = new PriorityQueue<>(Comparator.comparingDouble(Running::endMs));
    int[] timesRun = new int[runs];
    int batches = 0;
    double nowMs = 0;
    double busyMs = 0;
    while (!waves.isEmpty() || !waiting.isEmpty() || !running.isEmpty()) {
      while (waiting.size() + running.size() < cores && !waves.isEmpty()) {
        waiting.addAll(waves.next(cores, Waves.budgetMs((long) nowMs)));
      }
      for (; running.size() < cores && !waiting.isEmpty(); batches++) {
        Batch batch = waiting.remove();
        double spentMs = 0;
        int taken = 0;
        for (; taken < batch.runs.length && spentMs <= batch.budgetMs; taken++) {
          timesRun[batch.runs[taken]]++;
          spentMs += costMs.applyAsDouble(batch.runs[taken]);
        }
        busyMs += spentMs;
        List<String> ids = Collections.nCopies(taken, "");
        var report = new Batch.Report(List.of(), ids, List.of(), null, (long) spentMs);
        running.add(new Running(nowMs + spentMs, batch, report));
      }
      Running first = running.remove();
      nowMs = first.endMs();
      waves.finished(first.batch(), first.report());
    }
    return new Played(timesRun, batches, busyMs / (nowMs * cores));
  }

  @Test
  void everyRunIsTakenOnceWhateverTheCostsAndCores() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      double scaleMs = Math.pow(10, random.nextInt(6) - 1);
      Played played =
          play(
              1 + random.nextInt(500), 1 + random.nextInt(9), run -> scaleMs * random.nextDouble());

      assertThat(played.timesRun()).as("seed %d", seed).containsOnly(1);
    }
  }

  @Test
  void aLargeGridMakesFewBatchesAndKeepsCoresBusy() {
    Played played = play(100_000, 2, run -> 3);

    assertThat(played.batches()).isLessThan(50);
    assertThat(played.busyShare()).isGreaterThan(0.98);
  }

  @Test
  void coresStayBusyWhenOnePolicyCostsAHundredTimesMore() {
    for (int costly = 0; costly < 6; costly++) {
      int policy = costly;
      Played played = play(6000, 8, run -> run / 1000 == policy ? 500 : 5);

      assertThat(played.busyShare()).as("policy %d", policy).isGreaterThan(0.9);
    }
  }
}
