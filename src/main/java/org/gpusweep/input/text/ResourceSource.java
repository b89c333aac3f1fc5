package org.gpusweep.input.text;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file in the jar. Its folders serve only to resolve names, and cannot be listed. */
final class ResourceSource extends Source {
  static final String SCHEME = "classpath:";

  private final String name;

  ResourceSource(String path) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    name = String.join("/", parts);
  }

  @Override
  public String label() {
    return location();
  }

  @Override
  public String location() {
    return SCHEME + name;
  }

  @Override
  public String fileName() {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  @Override
  public boolean exists() {
    return url() != null;
  }

  @Override
  public boolean isFolder() {
    return false;
  }

  @Override
  public Source parent() {
    return child("..");
  }

  @Override
  Source child(String relativePath) {
    return new ResourceSource(name + "/" + relativePath);
  }

  @Override
  List<Source> children() {
    return List.of();
  }

  @Override
  InputStream stream() throws IOException {
    URL url = url();
    if (url == null) {
      throw new FileNotFoundException(name);
    }
    return url.openStream();
  }

  @Override
  long sizeBytes() throws IOException {
    try (InputStream in = stream()) {
      return in.transferTo(OutputStream.nullOutputStream());
    }
  }

  private @Nullable URL url() {
    return ResourceSource.class.getResource("/" + name);
  }
}
