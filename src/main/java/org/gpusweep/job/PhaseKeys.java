package org.gpusweep.job;

import java.util.List;
import org.gpusweep.phases.PhaseSettings;

/** The settings of the phases after the first pass. */
final class PhaseKeys {
  static final List<Key<?>> KEYS = List.of();

  private PhaseKeys() {}

  static PhaseSettings bind(Values values) {
    return PhaseSettings.NONE;
  }
}
