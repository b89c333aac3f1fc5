package org.gpusweep.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ClockTest {
  @Test
  void timersFireByTimeWithDeparturesFirstUnlessTheyWereCancelled() {
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      Clock clock = new Clock();
      List<Integer> fired = new ArrayList<>();
      Map<Integer, Cancellable> timers = new TreeMap<>();
      for (int i = 0; i < 100; i++) {
        int delay = random.nextInt(10);
        boolean departs = random.nextBoolean();
        int id = 1000 * delay + (departs ? 0 : 500) + i;
        Runnable action = () -> fired.add(id);
        timers.put(id, departs ? clock.departAfter(delay, action) : clock.after(delay, action));
      }
      double share = random.nextDouble();
      for (int id : List.copyOf(timers.keySet())) {
        if (random.nextDouble() < share) {
          timers.remove(id).cancel();
        }
      }

      while (clock.isBusy()) {
        clock.advanceTo(clock.nextMs());
      }

      assertThat(fired).containsExactlyElementsOf(timers.keySet());
      assertThat(clock.nextMs()).isEqualTo(Clock.NEVER);
    }
  }

  @Test
  void aTimerInTheBackgroundDoesNotKeepTheClockBusy() {
    Clock clock = new Clock();
    clock.inBackground(5, () -> {});

    assertThat(clock.nextMs()).isEqualTo(5);
    assertThat(clock.isBusy()).isFalse();
  }
}
