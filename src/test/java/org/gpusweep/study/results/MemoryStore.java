package org.gpusweep.study.results;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/**
 * An object store, the weakest storage that a folder may be on: a move is a copy and then a delete.
 * A test can step in before any single change.
 */
final class MemoryStore implements Store {
  final SortedMap<String, byte[]> objects;
  private final Hook beforeChange;
  private int changes;

  interface Hook {
    void before(int change) throws IOException;
  }

  MemoryStore() {
    this(new TreeMap<>(), change -> {});
  }

  private MemoryStore(SortedMap<String, byte[]> objects, Hook beforeChange) {
    this.objects = objects;
    this.beforeChange = beforeChange;
  }

  MemoryStore copy() {
    return new MemoryStore(new TreeMap<>(objects), change -> {});
  }

  /** The same objects, as another driver reaches them. */
  MemoryStore through(Hook hook) {
    return new MemoryStore(objects, hook);
  }

  private void change() throws IOException {
    beforeChange.before(changes++);
  }

  private SortedMap<String, byte[]> under(String folder) {
    return folder.isEmpty() ? objects : objects.subMap(folder + "/", folder + "0");
  }

  @Override
  public boolean exists(String path) {
    return objects.containsKey(path) || !under(path).isEmpty();
  }

  @Override
  public SortedMap<String, Long> list(String folder) {
    SortedMap<String, Long> sizes = new TreeMap<>();
    under(folder)
        .forEach(
            (path, bytes) -> {
              String[] parts =
                  path.substring(folder.isEmpty() ? 0 : folder.length() + 1).split("/");
              sizes.put(parts[0], parts.length > 1 ? FOLDER : bytes.length);
            });
    return sizes;
  }

  @Override
  public byte[] read(String path) throws IOException {
    if (!objects.containsKey(path)) {
      throw new FileNotFoundException(path);
    }
    return objects.get(path);
  }

  @Override
  public InputFile input(String path) throws IOException {
    byte[] bytes = read(path);
    return new InputFile() {
      @Override
      public long getLength() {
        return bytes.length;
      }

      @Override
      public SeekableInputStream newStream() {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes);
        return new DelegatingSeekableInputStream(in) {
          @Override
          public long getPos() {
            return bytes.length - in.available();
          }

          @Override
          public void seek(long position) throws IOException {
            in.reset();
            in.skipNBytes(position);
          }
        };
      }
    };
  }

  @Override
  public OutputStream create(String path) {
    return new ByteArrayOutputStream() {
      private boolean closed;

      @Override
      public void close() throws IOException {
        if (!closed) {
          closed = true;
          put(path, toByteArray());
        }
      }
    };
  }

  @Override
  public boolean putIfAbsent(String path, byte[] bytes) throws IOException {
    change();
    return objects.putIfAbsent(path, bytes) == null;
  }

  @Override
  public void put(String path, byte[] bytes) throws IOException {
    change();
    objects.put(path, bytes);
  }

  @Override
  public boolean move(String from, String to) throws IOException {
    change();
    if (!objects.containsKey(from)) {
      return false;
    }
    objects.put(to, objects.get(from));
    change();
    objects.remove(from);
    return true;
  }

  @Override
  public void delete(String path) throws IOException {
    change();
    objects.remove(path);
    under(path).clear();
  }

  @Override
  public void deleteIfEmpty(String folder) {
    // An object store has no folders.
  }
}
