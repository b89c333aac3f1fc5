package org.gpusweep.queued;

import java.io.Serializable;

/** The settings of {@code replay: queued}. */
public record QueueSettings() implements Serializable {
  public static final QueueSettings DEFAULT = new QueueSettings();
}
