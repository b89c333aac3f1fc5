package org.gpusweep.cli;

import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --run-timeout} flag. Mix it in with {@code @Mixin}. */
final class TimeLimitOption {
  @Option(
      names = "--run-timeout",
      paramLabel = "SECONDS",
      description = "A run that takes longer fails, as when a plugin loops. Default: no limit.")
  private @Nullable String seconds;

  /** 0 for no limit. */
  long millis() {
    if (seconds == null) {
      return 0;
    }
    long millis =
        seconds.matches("[0-9]{1,9}(\\.[0-9]+)?s?")
            ? Math.round(1000 * Double.parseDouble(seconds.replace("s", "")))
            : 0;
    if (millis == 0) {
      throw new InputException("--run-timeout: expected seconds above 0, not '" + seconds + "'");
    }
    return millis;
  }
}
