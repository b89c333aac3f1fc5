package org.gpusweep.cli;

import java.io.IOException;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** Keeps the first failure, which a {@code PrintWriter} would hide, and writes no more after it. */
final class WatchedWriter extends Writer {
  private final Writer out;
  private @Nullable IOException failure;

  WatchedWriter(Writer out) {
    this.out = out;
  }

  @Nullable IOException failure() {
    return failure;
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    checkOpen();
    try {
      out.write(text, offset, length);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  @Override
  public void flush() throws IOException {
    checkOpen();
    try {
      out.flush();
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  private void checkOpen() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      failure = failure == null ? e : failure;
    }
  }
}
