package org.gpusweep.job;

import java.util.List;
import org.gpusweep.queued.QueueSettings;

/** The settings of a queued replay. */
final class QueueKeys {
  static final List<Key<?>> KEYS = List.of();

  private QueueKeys() {}

  static QueueSettings bind(Values values) {
    return QueueSettings.DEFAULT;
  }
}
