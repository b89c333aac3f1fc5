package org.gpusweep.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Files;
import java.nio.file.Path;

/** The reference data in {@code GPUSWEEP_DATA}. A test that lacks it is skipped, or fails in CI. */
public final class SharedData {
  private SharedData() {}

  /** A file or folder there, such as {@code openb} or {@code cases/placement}. */
  public static Path path(String relative) {
    String root = System.getenv("GPUSWEEP_DATA");
    if (root != null && !root.isEmpty() && Files.exists(Path.of(root, relative))) {
      return Path.of(root, relative).toAbsolutePath().normalize();
    }
    return missing("GPUSWEEP_DATA does not hold " + relative);
  }

  static <T> T missing(String what) {
    return "true".equals(System.getenv("GPUSWEEP_CI")) ? fail(what) : abort(what);
  }
}
