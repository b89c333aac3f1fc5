package org.gpusweep.study.results;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.gpusweep.input.text.HadoopSettings;
import org.gpusweep.model.InputException;

/**
 * Where a result folder is, in a form that means the same to an executor.
 *
 * @param name as the user gave it
 * @param address an absolute path or a Hadoop URI
 * @param hadoop settings for the URI's file system
 */
public record Location(String name, String address, Map<String, String> hadoop)
    implements Serializable {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/");

  public static Location of(String name) {
    return of(name, Map.of());
  }

  /** Executors get the driver's settings for the file system, with these on top. */
  public static Location of(String name, Map<String, String> sparkSettings) {
    if (name.isBlank()) {
      throw new InputException("the result folder's name is empty");
    }
    boolean uri = SCHEME.matcher(name).lookingAt();
    if (!uri || name.startsWith("file:")) {
      return new Location(name, localPath(name, uri).toString(), Map.of());
    }
    return new Location(name, name, HadoopSettings.with(sparkSettings));
  }

  private static Path localPath(String name, boolean uri) {
    try {
      return (uri ? Path.of(URI.create(name.replace(" ", "%20"))) : Path.of(name)).toAbsolutePath();
    } catch (IllegalArgumentException e) {
      throw new InputException(name + ": not a valid path: " + e.getMessage(), e);
    }
  }

  public boolean isLocal() {
    return !SCHEME.matcher(address).lookingAt();
  }

  /** Whether the name depends on the working directory. */
  public boolean isRelative() {
    return !SCHEME.matcher(name).lookingAt() && !Path.of(name).isAbsolute();
  }

  public Store open() throws IOException {
    return isLocal() ? new LocalStore(Path.of(address)) : HadoopStore.open(address, hadoop);
  }

  /** A file or folder inside, named as the user would name it. */
  public String nameOf(String path) {
    return name + (name.endsWith("/") ? "" : "/") + path;
  }

  /** A folder inside. */
  public Location child(String folder) {
    return new Location(nameOf(folder), address.replaceFirst("/?$", "/") + folder, hadoop);
  }

  /** Leaves out the settings, which may hold keys. */
  @Override
  public String toString() {
    return name;
  }
}
