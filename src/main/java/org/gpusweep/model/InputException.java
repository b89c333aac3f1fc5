package org.gpusweep.model;

/** Input that the user must mend. The message is one line, shown without a stack trace. */
@Internal
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** A fault in one field of a file, worded {@code file:line: field: cause}. */
  public static InputException at(String file, long line, String field, String cause) {
    return at(file, line, field + ": " + cause);
  }

  /** A fault on one line of a file, worded {@code file:line: cause}. */
  public static InputException at(String file, long line, String cause) {
    return new InputException(file + ":" + line + ": " + cause);
  }
}
