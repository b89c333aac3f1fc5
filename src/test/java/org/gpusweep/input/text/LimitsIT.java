package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.cli.Cli;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input past each limit is refused by name, in a JVM with a heap of 512 MB. */
class LimitsIT {
  private static final String PODS = "name,cpu_milli,memory_mib,num_gpu,gpu_milli\n";
  private static final String NODES = "sn,cpu_milli,memory_mib,gpu,model\n";
  private static final String LIST = "{\"kind\": \"List\", \"items\": [";
  private static final int MIB = 1 << 20;

  @TempDir Path folder;

  /** What the child JVM must say of each file. */
  private final Map<Path, String> refusals = new LinkedHashMap<>();

  /** Gives each file to {@code simulate} as its name says, and prints one line for it. */
  public static void main(String[] files) {
    for (String file : files) {
      long start = System.nanoTime();
      Finished finished =
          file.endsWith(".job")
              ? Cli.run("simulate", file)
              : file.endsWith(".nodes")
                  ? Cli.run("simulate", "--cluster", file)
                  : Cli.run(
                      "simulate",
                      "--cluster",
                      "classpath:data/example-nodes.csv",
                      "--workload",
                      file);
      long ms = (System.nanoTime() - start) / 1_000_000;
      System.out.println(finished.status() + " in " + ms + " ms: " + finished.err().strip());
    }
  }

  /** A gzip file of many equal members, which takes no time to write however large it is. */
  private void repeated(String name, String start, String piece, long bytes, String refusal)
      throws IOException {
    String chunk = piece.repeat(Math.max(1, MIB / piece.length()));
    byte[] member = Saved.gzip(chunk.getBytes(UTF_8));
    Path file = folder.resolve(name);
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      out.write(Saved.gzip(start.getBytes(UTF_8)));
      for (long written = 0; written <= bytes; written += chunk.length()) {
        out.write(member);
      }
    }
    refusals.put(file, refusal);
  }

  private void plain(String name, String text, String refusal) throws IOException {
    refusals.put(Files.writeString(folder.resolve(name), text), refusal);
  }

  private void writeTraces() throws IOException {
    // With a period this long, gzip stays below the limit on expansion.
    String filler = IntStream.range(0, 700).mapToObj(Integer::toString).collect(joining());
    repeated("large.pods", PODS, filler, Limits.MAX_CSV_BYTES, "limit of 1,024 MiB");
    repeated("rows.pods", PODS, "p,1,1,0,0\n", 10L * Limits.MAX_PODS, "limit of 5,000,000 pods");
    repeated("blank.pods", PODS, "\n", 200 * MIB, "limit of 5,000,000 pods");
    repeated("rows.nodes", NODES, "n,1,1,0,\n", 9L * Limits.MAX_NODES, "limit of 500,000 nodes");
    repeated("line.pods", PODS, "x", 200 * MIB, "limit of 2,097,152 characters in a line");
    repeated("quote.pods", PODS + '"', "x".repeat(999) + "\n", 20 * MIB, "is a quote left open?");
    plain("wide.pods", PODS + ",".repeat(MIB), "limit of 16,384 columns");
    plain("name.pods", PODS + "p".repeat(MIB) + ",1,1,0,0", "limit of 1,024 characters");
    plain("digits.pods", PODS + "p," + "9".repeat(1000) + ",1,0,0", "expected a whole number");
    plain("gangs.pods", "num_gpu,workers\n" + "1,4000000\n".repeat(2), "limit of 5,000,000 pods");
    plain("gpus.nodes", NODES + "n,1,1,2000000000,", "limit of 4,096");
  }

  private void writeDocuments() throws IOException {
    repeated("bomb.nodes", "kind: List\n", " ", 600 * MIB, "limit of 500 times");
    String longObject = "limit of 33,554,432 characters in one object";
    repeated("scalar.nodes", "kind: ", "x", 200 * MIB, longObject);
    repeated("string.nodes", LIST + '"', "x", 200 * MIB, longObject);
    repeated("comments.nodes", "kind: List\n", "# x\n", 200 * MIB, longObject);
    repeated("values.nodes", LIST + "[", "{\"a\":\"b\"},", 200 * MIB, "limit of 1,000,000 values");
    repeated("items.nodes", LIST, "null,", 200 * MIB, "limit of 5,000,000 documents and items");
    repeated("deep.nodes", LIST, "[", 200 * MIB, "limit of 200 levels");
    repeated(
        "documents.job",
        "",
        "---\n[" + "a,".repeat(5000) + "a]\n",
        30 * MIB,
        "limit of 1,000,000 values");
    repeated("large.job", "seed: 1\n", "# x\n", 200 * MIB, "limit of 32 MiB");
    StringBuilder laughs = new StringBuilder("kind: List\na0: &a0 [x, x]\n");
    for (int i = 1; i < 60; i++) {
      laughs.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    plain("laughs.job", laughs.toString(), "limit of 1,000,000 values");
    String nearLimit = laughs.substring(0, laughs.indexOf("a17:"));
    repeated(
        "aliases.nodes", nearLimit + "items:\n", "- {a: *a16}\n", MIB, "aliases expand the file");
    Path huge = folder.resolve("huge.nodes");
    try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.write(("kind: List\n" + "#\n".repeat(MIB)).getBytes(UTF_8));
      sparse.setLength(Limits.MAX_FILE_BYTES + 1);
    }
    refusals.put(huge, "limit of 4,096 MiB");
  }

  @Test
  void inputPastEachLimitIsRefusedInASmallHeap() throws IOException {
    writeTraces();
    writeDocuments();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                LimitsIT.class.getName()));
    refusals.keySet().forEach(file -> command.add(file.toString()));

    Finished child = Programs.run(new ProcessBuilder(command), Duration.ofMinutes(5));

    System.out.print(child.out());
    List<String> lines = child.out().lines().toList();
    assertThat(lines).as(child.err()).hasSameSizeAs(refusals.keySet());
    int index = 0;
    for (Map.Entry<Path, String> refusal : refusals.entrySet()) {
      assertThat(lines.get(index++))
          .startsWith("2 in ")
          .contains(refusal.getKey().toString(), refusal.getValue());
    }
  }
}
