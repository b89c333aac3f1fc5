package org.gpusweep.model;

import java.util.Collection;
import java.util.Locale;

/** Words the error for a name that is not known, with the nearest one that is. */
@Internal
public final class Suggestions {
  private static final int MAX_SHOWN = 80;
  private static final int MAX_LISTED = 40;

  private Suggestions() {}

  /** For instance: {@code unknown policy 'bestfit'; did you mean 'best-fit'?} */
  public static String unknown(String kind, String name, Collection<String> known) {
    String shown = name.length() > MAX_SHOWN ? name.substring(0, MAX_SHOWN) + "..." : name;
    String message = "unknown " + kind + " '" + shown + "'";
    String nearest = "";
    int least = Integer.MAX_VALUE;
    for (String candidate : known) {
      int edits = edits(shown.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
      if (edits < least) {
        nearest = candidate;
        least = edits;
      }
    }
    if (known.isEmpty()) {
      return message + "; there are none";
    }
    if (least <= Math.max(2, nearest.length() / 2)) {
      return message + "; did you mean '" + nearest + "'?";
    }
    return known.size() > MAX_LISTED
        ? message
        : message + "; choose from " + String.join(", ", known);
  }

  /** Levenshtein's distance. The engine's packages take no library, and they need this too. */
  private static int edits(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int substituted = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(substituted, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
