package org.gpusweep.study.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.gpusweep.study.job.Grid;
import org.gpusweep.testing.Relay;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commit protocol assumes of S3, on a real server. */
class S3IT {
  @TempDir static Path scratch;
  private static S3Server s3;

  @BeforeAll
  static void startTheServer() throws IOException {
    s3 = new S3Server(scratch);
    s3.awaitBucket();
  }

  @AfterAll
  static void stopTheServer() {
    if (s3 != null) {
      s3.close();
    }
  }

  @Test
  void ofWritersThatRaceForANameExactlyOneWins() throws Exception {
    Store store = s3.store("race");
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try {
      for (int round = 0; round < 20; round++) {
        String name = "name-" + round;
        CyclicBarrier start = new CyclicBarrier(4);
        List<Callable<Boolean>> writers = new ArrayList<>();
        for (int writer = 0; writer < 4; writer++) {
          byte[] bytes = {(byte) writer};
          writers.add(() -> start.await() >= 0 && store.putIfAbsent(name, bytes));
        }
        List<Boolean> won = new ArrayList<>();
        for (Future<Boolean> outcome : pool.invokeAll(writers)) {
          won.add(outcome.get());
        }

        assertThat(won).containsOnlyOnce(true);
        assertThat(store.read(name)).containsExactly(won.indexOf(true));
      }
    } finally {
      pool.shutdownNow();
    }
  }

  @Test
  void aLaterDriverTakesOverAndTheEarlierOneCanPublishNoMore() throws IOException {
    Grid grid = Driver.grid(scratch, "inflation: 1.5\nseed: 1..4\n");
    Store unbroken = new MemoryStore();
    Driver.run(unbroken, grid);
    Store store = s3.store("out");
    Driver earlier = new Driver(store, grid, false);
    earlier.publish(earlier.attempt(0, 1));
    Driver later = new Driver(store, grid, false);

    assertThatThrownBy(() -> earlier.publish(earlier.attempt(2)))
        .hasMessageContaining("taken over");
    assertThat(later.runAll()).isEqualTo(2);
    assertThat(Driver.rows(store)).isEqualTo(Driver.rows(unbroken));
    new Driver(store, grid, true).runAll();
    assertThat(Driver.rows(store)).isEqualTo(Driver.rows(unbroken));
  }

  @Test
  void anEntryThatIsStoredButAnsweredWithAFaultCountsAsWritten() throws IOException {
    Grid grid = Driver.grid(scratch, "inflation: 1.5\nseed: 1..4\n");
    Store unbroken = new MemoryStore();
    Driver.run(unbroken, grid);
    Map<String, String> settings = new HashMap<>(s3.settings());
    String endpoint = "spark.hadoop.fs.s3a.endpoint";
    try (Relay relay = new Relay(URI.create(settings.get(endpoint)).getPort())) {
      settings.put(endpoint, relay.url());
      settings.put("spark.hadoop.fs.s3a.impl.disable.cache", "true");
      // The opening, and the first batch after the opening's repetition.
      for (String entry : List.of("000001", "000003")) {
        relay.failAfter("PUT " + s3.uri("faulty/_gpusweep/log/" + entry).replace("s3a:/", ""));
      }

      assertThat(Driver.run(Location.of(s3.uri("faulty"), settings).open(), grid)).isEqualTo(4);

      assertThat(relay.hasFailedAll()).isTrue();
    }
    assertThat(Driver.rows(s3.store("faulty"))).isEqualTo(Driver.rows(unbroken));
  }
}
