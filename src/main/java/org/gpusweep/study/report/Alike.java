package org.gpusweep.study.report;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells warnings that say one thing, but of other pods or with other figures. */
public final class Alike {
  private static final Pattern PARTICULARS =
      Pattern.compile(
          "(?<=the first is ).*|(?<=\\bpod )[\\w.-]+(/[\\w.-]+)?(?= stays| was)|(?<![\\w./-])[\\w.-]*\\d[\\w.-]*(?![\\w./-])");

  private static final int MAX_KNOWN = 10_000;

  /** Most runs of a sweep repeat the same few warnings. */
  private final Map<String, String> known = new HashMap<>();

  /** Equal for such warnings. */
  public String keyOf(String warning) {
    if (known.size() > MAX_KNOWN) {
      known.clear();
    }
    return known.computeIfAbsent(warning, text -> PARTICULARS.matcher(text).replaceAll("#"));
  }

  /** One of them, for all. */
  public static String shown(String example, boolean others) {
    return others ? example + " (and the like, with other names or figures)" : example;
  }
}
