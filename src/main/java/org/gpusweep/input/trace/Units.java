package org.gpusweep.input.trace;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a column measures, and the units that it may come in. Each is given with its spellings, as a
 * multiple of the model's unit: a millicore, a byte, a thousandth of a GPU or a millisecond.
 */
enum Units {
  TEXT(1, "text"),
  COUNT(1, "a whole number"),
  PRICE(1, "a number"),
  CPU(1, "a whole number", "1 millicores m milli", "1000 cores core cpus cpu vcpus vcpu"),
  GPUS(1000, "a number of GPUs", "1000 gpus gpu", "10 percent %", "1 milli"),
  GPU_SHARE(1, "a whole number", "1 milli m", "10 percent %", "1000 gpus gpu"),
  MEMORY(
      1 << 20,
      "a number of MiB",
      "1 bytes b",
      "1024 KiB ki",
      "1048576 MiB mi",
      "1073741824 GiB gi",
      "1099511627776 TiB ti",
      "1e3 kB k",
      "1e6 MB m",
      "1e9 GB g",
      "1e12 TB t"),
  TIME(
      1000,
      "a number of seconds",
      "1e-6 ns nanoseconds",
      "1e-3 us µs μs microseconds",
      "1 ms milliseconds millis",
      "1000 s seconds second sec secs",
      "60000 minutes minute min mins m",
      "3600000 hours hour h hr hrs",
      "86400000 days day d");

  /** The size of the unit that our own column is in. */
  final long usual;

  /** What a cell should hold, for messages. */
  final String wanted;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> table;

  Units(long usual, String wanted, String... table) {
    this.usual = usual;
    this.wanted = wanted;
    this.table = List.of(table);
  }

  /** The size of the unit of this name, or null if there is none. */
  @Nullable BigDecimal sizeOf(String name) {
    // To Kubernetes 512m of memory is half a byte, and to Docker it is 512 MiB.
    if ((this == MEMORY && name.equals("m")) || (this != MEMORY && name.equals("M"))) {
      return null;
    }
    String word = " " + name.toLowerCase(Locale.ROOT) + " ";
    for (String row : table) {
      if (!name.contains(" ") && (row.toLowerCase(Locale.ROOT) + " ").contains(word)) {
        return new BigDecimal(row.substring(0, row.indexOf(' ')));
      }
    }
    return null;
  }

  String usualName() {
    return table.stream()
        .filter(row -> row.startsWith(usual + " "))
        .findFirst()
        .orElseThrow()
        .split(" ", 0)[1];
  }

  /** The first spelling of each. */
  List<String> names() {
    return table.stream().map(row -> row.split(" ", 0)[1]).toList();
  }
}
