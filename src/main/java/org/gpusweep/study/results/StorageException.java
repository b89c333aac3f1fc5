package org.gpusweep.study.results;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** The result folder could not be written. The message is one line, and the folder can resume. */
public final class StorageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StorageException(String message) {
    super(message);
  }

  public StorageException(Location location, Exception cause) {
    super(cannotWrite(location, cause), cause);
  }

  static String cannotWrite(Location location, Exception cause) {
    return "cannot write to " + location + ": " + describe(cause);
  }

  /** The system's own words, without the wrappers that libraries put around them. */
  public static String describe(Throwable fault) {
    Throwable root = fault;
    while (root.getCause() instanceof IOException cause) {
      root = cause;
    }
    String text = root.getMessage() == null ? root.toString() : root.getMessage();
    if (root instanceof AccessDeniedException) {
      return text + ": permission denied";
    } else if (root instanceof FileAlreadyExistsException) {
      return text + " is not a folder";
    } else if (root instanceof NoSuchFileException) {
      return text + " does not exist";
    }
    return text.lines().findFirst().orElse(text);
  }
}
