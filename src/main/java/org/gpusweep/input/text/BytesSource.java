package org.gpusweep.input.text;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;

/** Contents in memory, such as a program's output. Its siblings are in the working directory. */
final class BytesSource extends Source {
  private final String label;
  private final byte[] contents;

  BytesSource(String label, byte[] contents) {
    this.label = label;
    this.contents = contents;
  }

  @Override
  public String label() {
    return label;
  }

  @Override
  public String location() {
    return "memory:/" + label;
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public boolean isFolder() {
    return false;
  }

  @Override
  public Source parent() {
    return Source.of("");
  }

  @Override
  Source child(String relativePath) {
    return parent().child(relativePath);
  }

  @Override
  List<Source> children() {
    return List.of();
  }

  @Override
  InputStream stream() {
    return new ByteArrayInputStream(contents);
  }

  @Override
  long sizeBytes() {
    return contents.length;
  }
}
