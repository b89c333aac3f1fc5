package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.jspecify.annotations.Nullable;

/**
 * A named file or folder: local, on a Hadoop file system, in the jar or in memory. It can be read
 * any number of times. Two sources are equal when their {@link #location}s are.
 */
public abstract sealed class Source permits LocalSource, HadoopSource, ResourceSource, BytesSource {
  private static final String DATASET = "dataset:";
  private static final String STANDARD_INPUT = "-";
  private static final String PARQUET = "PAR1\25";

  /** Two letters at least, since {@code C:/} is a Windows drive. */
  private static final Pattern URI = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:/");

  Source() {}

  /**
   * A path from the working directory, a URI, {@code dataset:PATH}, {@code classpath:PATH}, or
   * {@code -} for standard input.
   */
  public static Source of(String path) {
    if (path.equals(STANDARD_INPUT)) {
      return new LocalSource(LocalSource.STANDARD_INPUT);
    }
    if (path.startsWith(DATASET)) {
      return of(DataFolder.location()).child(withoutLeadingSlashes(path, DATASET.length()));
    }
    if (path.startsWith(ResourceSource.SCHEME)) {
      return resource(withoutLeadingSlashes(path, ResourceSource.SCHEME.length()));
    }
    if (path.startsWith("file:/") || !URI.matcher(path).lookingAt()) {
      return LocalSource.parse(path);
    }
    return HadoopSource.parse(path);
  }

  public static Source of(Path path) {
    return new LocalSource(path);
  }

  /** A file in the jar, such as {@code data/example-pods.csv}. */
  public static Source resource(String name) {
    return new ResourceSource(name);
  }

  /** Contents held in memory, which the caller must not change. */
  public static Source ofBytes(String label, byte[] contents) {
    return new BytesSource(label, contents);
  }

  /** What messages call it: as near as can be to what the user typed. */
  public abstract String label();

  /** An absolute path or URI. */
  public abstract String location();

  public abstract boolean exists();

  public abstract boolean isFolder();

  /** The folder that holds it. */
  public abstract Source parent();

  /** Its path, if it is on the local file system. */
  public Optional<Path> localPath() {
    return Optional.empty();
  }

  abstract Source child(String relativePath);

  abstract List<Source> children() throws IOException;

  abstract InputStream stream() throws IOException;

  abstract long sizeBytes() throws IOException;

  /** What a link to it and it have in common. */
  String identity() throws IOException {
    return location();
  }

  /** The last part of its path. */
  public String fileName() {
    String location = location();
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** Its name without the extension: {@code pods} for {@code pods.csv.gz}. A folder has none. */
  public final String stem() {
    String name = fileName();
    if (isFolder()) {
      return name;
    }
    int end = name.length() - (name.toLowerCase(Locale.ROOT).endsWith(".gz") ? 3 : 0);
    int dot = name.lastIndexOf('.', end - 1);
    return dot > 0 ? name.substring(0, dot) : end > 0 ? name.substring(0, end) : name;
  }

  /** A path from this folder. An absolute path, a URI or a {@code dataset:} path stands alone. */
  public final Source resolve(String path) {
    boolean standsAlone =
        path.equals(STANDARD_INPUT)
            || path.startsWith(DATASET)
            || path.startsWith(ResourceSource.SCHEME)
            || URI.matcher(path).lookingAt()
            || LocalSource.isAbsolute(path);
    return standsAlone ? of(path) : child(path);
  }

  /**
   * What a path or glob from this folder names, in name order; never nothing. A file that has the
   * very name wins over a reading of it as a glob.
   */
  public final List<Source> glob(String pattern) {
    Source literal = resolve(pattern);
    if (literal.exists()) {
      return List.of(literal);
    }
    List<Source> found = Glob.expand(this, pattern);
    if (found.isEmpty()) {
      String cause = Glob.isGlob(pattern) ? "no file matches" : "no such file or folder";
      String hint =
          pattern.startsWith(DATASET + "openb/") ? "; run: gpusweep data fetch openb" : "";
      throw new InputException(literal.label() + ": " + cause + hint);
    }
    return found;
  }

  /** What this folder holds, in name order, other than names that start with a dot. */
  public final List<Source> list() {
    try {
      return children().stream()
          .filter(child -> !child.fileName().startsWith("."))
          .sorted(Comparator.comparing(Source::fileName, Names::compare))
          .toList();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** This file, or the files that {@link #list} finds under this folder at any depth. */
  public final List<Source> walk() {
    List<Source> files = new ArrayList<>();
    collect(this, files, new HashSet<>());
    return files;
  }

  private void collect(Source at, List<Source> files, Set<String> seenFolders) {
    if (files.size() + seenFolders.size() >= Limits.MAX_FILES) {
      throw new InputException(label() + ": " + Limits.exceeded(Limits.MAX_FILES, "files"));
    }
    try {
      if (!at.isFolder()) {
        files.add(at);
      } else if (seenFolders.add(at.identity())) {
        for (Source child : at.list()) {
          collect(child, files, seenFolders);
        }
      }
    } catch (IOException e) {
      throw at.unreadable(e);
    }
  }

  /** Its bytes as they are stored. {@link Text} decompresses and decodes them. */
  public final InputStream open() {
    if (isFolder()) {
      throw new InputException(label() + ": is a folder, but a file is needed here");
    }
    try {
      return stream();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Whether it is a file that starts as Parquet does. */
  public final boolean isParquet() {
    try (InputStream in = open()) {
      return new String(in.readNBytes(PARQUET.length()), ISO_8859_1).equals(PARQUET);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /**
   * SHA-256 in hex: of a file's bytes, or of the relative paths and digests of a folder's files.
   */
  public final String digest() {
    if (isFolder()) {
      StringBuilder files = new StringBuilder();
      for (Source file : walk()) {
        files.append(file.location().substring(location().length()) + '\0' + file.digest());
      }
      return DigestUtils.sha256Hex(files.toString());
    }
    try (InputStream in = open()) {
      if (sizeBytes() > Limits.MAX_FILE_BYTES) {
        throw tooLarge(Limits.MAX_FILE_BYTES);
      }
      return DigestUtils.sha256Hex(new BufferedInputStream(in, 1 << 16));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The one-line error for a failure to read it. */
  public final InputException unreadable(Exception failure) {
    String cause;
    if (failure instanceof NoSuchFileException || failure instanceof FileNotFoundException) {
      cause = "no such file or folder";
    } else if (failure instanceof AccessDeniedException) {
      cause = "permission denied";
    } else {
      String message = failure.getMessage() == null ? failure.toString() : failure.getMessage();
      cause = "cannot be read: " + message.lines().findFirst().orElse("");
    }
    return new InputException(label() + ": " + cause, failure);
  }

  final InputException tooLarge(long maxBytes) {
    return new InputException(label() + ": " + Limits.exceeded(maxBytes >> 20, "MiB"));
  }

  private static String withoutLeadingSlashes(String path, int from) {
    int start = from;
    while (path.startsWith("/", start)) {
      start++;
    }
    return path.substring(start);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Source that && location().equals(that.location());
  }

  @Override
  public final int hashCode() {
    return location().hashCode();
  }

  @Override
  public final String toString() {
    return label();
  }
}
