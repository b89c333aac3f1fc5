package org.gpusweep.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.gpusweep.engine.advice.moves.Site;

/** Writes a synthetic dump of 2,000 nodes on which the job {@code big} waits, for bench/advice. */
public final class BlockedDump {
  private BlockedDump() {}

  /** The file, the job's workers, and the fewest and the most idle GPUs of a node. */
  public static void main(String[] args) throws IOException {
    int[] numbers = Stream.of(args).skip(1).mapToInt(Integer::parseInt).toArray();
    Files.writeString(
        Path.of(args[0]), Site.large(1, 2000, numbers[0], numbers[1], numbers[2]).dump());
  }
}
