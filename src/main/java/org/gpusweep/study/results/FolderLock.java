package org.gpusweep.study.results;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Makes drivers on a local folder take turns. The system releases the lock when its holder dies.
 * This is a courtesy: without it the later driver takes over, and the log keeps the folder sound.
 */
final class FolderLock {
  private FolderLock() {}

  static Closeable acquire(Location location, Consumer<String> notes) throws IOException {
    if (!location.isLocal()) {
      return () -> {};
    }
    Path file = Path.of(location.address(), FolderLayout.LOCK);
    for (Path folder :
        List.of(Path.of(location.address()), Path.of(location.address(), FolderLayout.PRIVATE))) {
      // Java 17 takes a link to a folder for a file in the way.
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    }
    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
    if (isHeld(channel)) {
      notes.accept("another gpusweep is writing to " + location + "; waiting for it to end");
      while (isHeld(channel)) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }
    return channel;
  }

  private static boolean isHeld(FileChannel channel) {
    try {
      return channel.tryLock() == null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return true;
    } catch (IOException noLocksOnThisMount) {
      return false;
    }
  }
}
