package org.gpusweep.study.results;

import java.io.IOException;
import java.io.OutputStream;
import java.util.SortedMap;
import org.apache.parquet.io.InputFile;

/**
 * The few operations that a result folder asks of its storage. Paths are relative to the folder. A
 * missing file gives a {@link java.io.FileNotFoundException} or a {@link
 * java.nio.file.NoSuchFileException}.
 */
public interface Store {
  /** The size that {@link #list} gives a folder. */
  long FOLDER = -1;

  boolean exists(String path) throws IOException;

  /** The names in a folder, with their sizes; empty if there is no such folder. */
  SortedMap<String, Long> list(String folder) throws IOException;

  byte[] read(String path) throws IOException;

  InputFile input(String path) throws IOException;

  /** A new file, which others may see before it is complete. */
  OutputStream create(String path) throws IOException;

  /** Makes the whole file appear at once, unless the name is taken. Of two callers, one wins. */
  boolean putIfAbsent(String path, byte[] bytes) throws IOException;

  /** Replaces a small file, so that nobody sees a part of it. */
  void put(String path, byte[] bytes) throws IOException;

  /**
   * Makes a complete file appear whole under a name that nothing else will ever have. It need not
   * be atomic: after a crash, both names may exist.
   *
   * @return false if there was nothing to move
   */
  boolean move(String from, String to) throws IOException;

  /** Removes a file, or a folder with all that is in it, if it exists. */
  void delete(String path) throws IOException;

  void deleteIfEmpty(String folder) throws IOException;
}
