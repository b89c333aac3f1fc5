package org.gpusweep.study.report;

import java.util.regex.Pattern;

/** Tells warnings that say one thing, but of other pods or with other figures. */
public final class Alike {
  private static final Pattern PARTICULARS =
      Pattern.compile(
          "(?<=the first is ).*|(?<=\\bpod )[\\w.-]+(/[\\w.-]+)?(?= stays| was)|(?<![\\w./-])[\\w.-]*\\d[\\w.-]*(?![\\w./-])");

  private Alike() {}

  /** Equal for such warnings. */
  public static String keyOf(String warning) {
    return PARTICULARS.matcher(warning).replaceAll("#");
  }

  /** One of them, for all. */
  public static String shown(String example, boolean others) {
    return others ? example + " (and the like, with other names or figures)" : example;
  }
}
