package org.gpusweep.study.sweep;

import org.jspecify.annotations.Nullable;

/** Spark gave a job up, through no fault of the input. The message is one line. */
public final class SweepException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SweepException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
