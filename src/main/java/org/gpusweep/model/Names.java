package org.gpusweep.model;

/** The order of names: by their UTF-8 bytes, as Go compares strings. */
@Internal
public final class Names {
  private Names() {}

  /** Compares by code point, which is the order of the UTF-8 bytes. */
  public static int compare(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }
}
