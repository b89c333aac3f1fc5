package org.gpusweep.engine.rules.filters;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.model.SideStream;

/** Seeded choices, and JSON put together from them. Templates use single quotes. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = SideStream.of(seed, "manifests");
  }

  /** From {@code least} to {@code most}, both included. */
  int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  String oneOf(String... choices) {
    return oneOf(List.of(choices));
  }

  String oneOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The text, or nothing. */
  String maybe(int percent, String text) {
    return chance(percent) ? text : "";
  }

  /** A list of one to {@code most} distinct items. */
  String some(int most, Supplier<String> item) {
    return list(Stream.generate(item).limit(between(1, most)).distinct().toList());
  }

  /** An object of those members that are not empty. */
  static String object(String... members) {
    return join(List.of(members), "{", "}");
  }

  static String list(List<String> items) {
    return join(items, "[", "]");
  }

  private static String join(List<String> parts, String open, String close) {
    return parts.stream().filter(p -> !p.isEmpty()).collect(Collectors.joining(",", open, close));
  }
}
