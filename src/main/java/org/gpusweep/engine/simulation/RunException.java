package org.gpusweep.engine.simulation;

/** A run was ended by a user's plugin, or by its time limit. The message is one line. */
public final class RunException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RunException(String message) {
    super(message);
  }

  RunException(Culprit culprit, Throwable fault) {
    super(
        culprit.who()
            + (fault instanceof StackOverflowError ? " recursed too deeply" : " threw " + fault)
            + (fault.getCause() == null ? "" : ", caused by " + fault.getCause())
            + (", at " + culprit.where()));
    addSuppressed(fault);
  }
}
