package org.gpusweep.input.data;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.gpusweep.model.InputException;

/** Writes a file under a hidden name and then renames it, so that it is whole or absent. */
public final class WholeFile {
  /** Writes the bytes of a file. */
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private WholeFile() {}

  public static void write(Path file, Contents contents) {
    Path partial = file.resolveSibling("." + UUID.randomUUID() + ".partial");
    try {
      Files.createDirectories(partial.toAbsolutePath().getParent());
      partial.toFile().deleteOnExit();
      try {
        try (OutputStream out = Files.newOutputStream(partial)) {
          contents.writeTo(out);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new InputException(file + ": cannot be written: " + cause(e), e);
    }
  }

  private static String cause(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is not a folder";
    }
    return failure instanceof FileSystemException known && known.getReason() != null
        ? known.getReason()
        : String.valueOf(failure.getMessage());
  }
}
