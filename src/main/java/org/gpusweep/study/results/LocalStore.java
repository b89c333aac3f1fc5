package org.gpusweep.study.results;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;

/** A local or mounted folder. Hadoop's own would leave checksum files and fork for each chmod. */
final class LocalStore implements Store {
  private final Path root;

  LocalStore(Path root) {
    this.root = root;
  }

  @Override
  public boolean exists(String path) {
    return Files.exists(root.resolve(path));
  }

  @Override
  public SortedMap<String, Long> list(String folder) throws IOException {
    SortedMap<String, Long> sizes = new TreeMap<>();
    if (Files.isDirectory(root.resolve(folder))) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(root.resolve(folder))) {
        for (Path file : files) {
          long size = Files.isDirectory(file) ? FOLDER : file.toFile().length();
          sizes.put(file.getFileName().toString(), size);
        }
      } catch (NoSuchFileException removedMeanwhile) {
        sizes.clear();
      }
    }
    return sizes;
  }

  @Override
  public byte[] read(String path) throws IOException {
    return Files.readAllBytes(root.resolve(path));
  }

  @Override
  public InputFile input(String path) {
    return new LocalInputFile(root.resolve(path));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    FileOutputStream file = new FileOutputStream(root.resolve(path).toFile());
    return new BufferedOutputStream(file, 1 << 16) {
      @Override
      public void close() throws IOException {
        if (file.getFD().valid()) {
          try (file) {
            flush();
            // The log must never name a file that a power cut could still empty.
            file.getFD().sync();
          }
        }
      }
    };
  }

  @Override
  public boolean putIfAbsent(String path, byte[] bytes) throws IOException {
    Path draft = draft(bytes);
    try {
      link(draft, withParent(path));
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Unlike a rename, a hard link never replaces. Not every file system has them. */
  private static void link(Path draft, Path target) throws IOException {
    try {
      Files.createLink(target, draft);
    } catch (UnsupportedOperationException | FileSystemException e) {
      Files.move(draft, target);
    }
  }

  @Override
  public void put(String path, byte[] bytes) throws IOException {
    Path draft = draft(bytes);
    try {
      Files.move(draft, withParent(path), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private Path draft(byte[] bytes) throws IOException {
    String name = FolderLayout.DRAFTS + "/" + UUID.randomUUID();
    Path draft = withParent(name);
    try (OutputStream out = create(name)) {
      out.write(bytes);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
    return draft;
  }

  @Override
  public boolean move(String from, String to) throws IOException {
    try {
      if (exists(from)) {
        Files.move(root.resolve(from), withParent(to), ATOMIC_MOVE);
        return true;
      }
      return false;
    } catch (NoSuchFileException movedMeanwhile) {
      return false;
    }
  }

  @Override
  public void delete(String path) throws IOException {
    Path file = root.resolve(path);
    // A task that outlives its driver may add a file while the folder is being emptied.
    for (int tries = 1; ; tries++) {
      if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
        for (String name : list(path).keySet()) {
          delete(path + "/" + name);
        }
      }
      try {
        Files.deleteIfExists(file);
        return;
      } catch (DirectoryNotEmptyException e) {
        if (tries == 10) {
          throw e;
        }
      }
    }
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    Path path = root.resolve(folder);
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && list(folder).isEmpty()) {
      Files.deleteIfExists(path);
    }
  }

  private Path withParent(String path) throws IOException {
    Path file = root.resolve(path);
    Path parent = file.getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    return file;
  }
}
