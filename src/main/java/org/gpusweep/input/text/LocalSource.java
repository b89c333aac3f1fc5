package org.gpusweep.input.text;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** A local file, folder or pipe. */
final class LocalSource extends Source {
  static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  private static final int MAX_PIPE_BYTES = 128 << 20;

  private final Path path;

  /** A pipe gives its bytes once, but recognising, digesting and reading each need them. */
  private byte @Nullable [] piped;

  LocalSource(Path path) {
    this.path = path;
  }

  static LocalSource parse(String text) {
    if (text.startsWith("file:/")) {
      return new LocalSource(fromUri(text));
    }
    if (text.equals("~") || text.startsWith("~/")) {
      String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home", ""));
      return new LocalSource(path(home + text.substring(1)));
    }
    return new LocalSource(path(text));
  }

  static boolean isAbsolute(String text) {
    return text.equals("~") || text.startsWith("~/") || new File(text).isAbsolute();
  }

  private static Path fromUri(String text) {
    try {
      return Path.of(URI.create(text));
    } catch (IllegalArgumentException e) {
      // Hadoop's form of a URI leaves spaces and glob characters unescaped.
      return path(text.replaceFirst("^file:(//(localhost)?)?", ""));
    }
  }

  private static Path path(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new InputException(Text.quote(text) + " is not a usable path: " + e.getReason(), e);
    }
  }

  @Override
  public String label() {
    return path.toString().isEmpty() ? "." : path.toString();
  }

  @Override
  public String location() {
    return path.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
  }

  @Override
  public boolean exists() {
    return path.equals(STANDARD_INPUT) || Files.exists(path);
  }

  @Override
  public boolean isFolder() {
    return Files.isDirectory(path);
  }

  @Override
  public Source parent() {
    if (path.equals(STANDARD_INPUT)) {
      return Source.of("");
    }
    if (path.endsWith(".") || path.endsWith("..") || path.toString().isEmpty()) {
      return new LocalSource(path.resolve(".."));
    }
    Path parent = path.getParent();
    return new LocalSource(parent != null ? parent : path.isAbsolute() ? path : Path.of(""));
  }

  @Override
  public Optional<Path> localPath() {
    return Optional.of(path);
  }

  @Override
  Source child(String relativePath) {
    return new LocalSource(path.resolve(path(relativePath)));
  }

  @Override
  List<Source> children() throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      return entries.<Source>map(LocalSource::new).toList();
    }
  }

  @Override
  String identity() throws IOException {
    return path.toRealPath().toString();
  }

  @Override
  InputStream stream() throws IOException {
    byte[] bytes = piped();
    return bytes != null ? new ByteArrayInputStream(bytes) : Files.newInputStream(path);
  }

  @Override
  long sizeBytes() throws IOException {
    byte[] bytes = piped();
    return bytes != null ? bytes.length : Files.size(path);
  }

  private synchronized byte @Nullable [] piped() throws IOException {
    // A socket cannot be opened by that path, and some systems lack it.
    boolean standard = path.equals(STANDARD_INPUT);
    if (piped == null
        && (standard || Files.readAttributes(path, BasicFileAttributes.class).isOther())) {
      try (InputStream in =
          standard ? CloseShieldInputStream.wrap(System.in) : Files.newInputStream(path)) {
        byte[] bytes = in.readNBytes(MAX_PIPE_BYTES + 1);
        if (bytes.length > MAX_PIPE_BYTES) {
          String cause = Limits.exceeded(MAX_PIPE_BYTES >> 20, "MiB from a pipe");
          throw new InputException(label() + ": " + cause + "; save it to a file");
        }
        piped = bytes;
      }
    }
    return piped;
  }
}
