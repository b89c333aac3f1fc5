package org.gpusweep.job;

import java.util.List;
import org.gpusweep.replay.WhatIf;

/** The settings that add nodes to the cluster or remove them. */
final class WhatIfKeys {
  static final List<Key<?>> KEYS = List.of();

  private WhatIfKeys() {}

  static WhatIf bind(Values values) {
    return WhatIf.NONE;
  }
}
