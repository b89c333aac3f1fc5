package org.gpusweep.input.kube.cel;

import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A semantic version without its build metadata, which takes no part in a comparison. */
record Semver(long major, long minor, long patch, List<String> prerelease)
    implements Comparable<Semver> {
  private static final String NUMBER = "(0|[1-9]\\d{0,17})";
  private static final Pattern FORM =
      Pattern.compile(
          String.join("\\.", NUMBER, NUMBER, NUMBER) + "(?:-([\\w.-]+))?(?:\\+[\\w.-]+)?");

  /** To normalise is to drop a leading {@code v} and leading zeros, and add missing parts. */
  static Semver parse(String text, boolean normalise) {
    String full = text;
    if (normalise) {
      full = text.replaceFirst("^v", "").replaceAll("(^|\\.)0+(?=\\d)", "$1");
      full += full.matches("\\d+") ? ".0.0" : full.matches("\\d+\\.\\d+") ? ".0" : "";
    }
    Matcher parts = FORM.matcher(full);
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not a semantic version, such as 8.0.0");
    }
    return new Semver(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        Long.parseLong(parts.group(3)),
        parts.group(4) == null ? List.of() : List.of(parts.group(4).split("\\.", -1)));
  }

  @Override
  public int compareTo(Semver other) {
    int order = Long.compare(major, other.major);
    order = order != 0 ? order : Long.compare(minor, other.minor);
    order = order != 0 ? order : Long.compare(patch, other.patch);
    order = order != 0 ? order : Boolean.compare(prerelease.isEmpty(), other.prerelease.isEmpty());
    for (int i = 0; order == 0 && i < Math.min(prerelease.size(), other.prerelease.size()); i++) {
      order = compare(prerelease.get(i), other.prerelease.get(i));
    }
    return order != 0 ? order : Integer.compare(prerelease.size(), other.prerelease.size());
  }

  private static int compare(String first, String second) {
    boolean firstIsNumber = first.matches("\\d+");
    if (firstIsNumber != second.matches("\\d+")) {
      return firstIsNumber ? -1 : 1;
    }
    return firstIsNumber
        ? new BigInteger(first).compareTo(new BigInteger(second))
        : Integer.signum(first.compareTo(second));
  }
}
