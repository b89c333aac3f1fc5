package org.gpusweep.study.results;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;

/** A folder on a file system whose rename is atomic, as HDFS's is, or in an object store. */
final class HadoopStore implements Store {
  private static final String CONDITIONAL = "fs.option.create.conditional.overwrite";

  private final FileSystem files;
  private final Configuration configuration;
  private final Path root;

  /** An object appears whole when its stream is closed, and the store can refuse to replace one. */
  private final boolean putsObjects;

  private HadoopStore(Path root, Configuration configuration) throws IOException {
    this.root = root;
    this.configuration = configuration;
    files = root.getFileSystem(configuration);
    putsObjects = files.hasPathCapability(root, CONDITIONAL);
  }

  static Store open(String uri, Map<String, String> settings) throws IOException {
    Configuration configuration = new Configuration();
    settings.forEach(configuration::set);
    try {
      return new HadoopStore(new Path(uri), configuration);
    } catch (RuntimeException | NoClassDefFoundError e) {
      boolean lacksClass =
          e instanceof NoClassDefFoundError || e.getCause() instanceof ClassNotFoundException;
      String hint = lacksClass ? "; add this file system's jars, as docs/spark.md shows" : "";
      throw new IOException(e.getMessage() + hint, e);
    }
  }

  private Path at(String path) {
    return path.isEmpty() ? root : new Path(root, path);
  }

  @Override
  public boolean exists(String path) throws IOException {
    return files.exists(at(path));
  }

  @Override
  public SortedMap<String, Long> list(String folder) throws IOException {
    SortedMap<String, Long> sizes = new TreeMap<>();
    try {
      for (FileStatus file : files.listStatus(at(folder))) {
        sizes.put(file.getPath().getName(), file.isDirectory() ? FOLDER : file.getLen());
      }
    } catch (FileNotFoundException noFolder) {
      sizes.clear();
    }
    return sizes;
  }

  @Override
  public byte[] read(String path) throws IOException {
    try (InputStream in = files.open(at(path))) {
      return in.readAllBytes();
    }
  }

  @Override
  public InputFile input(String path) throws IOException {
    return HadoopInputFile.fromPath(at(path), configuration);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return files.create(at(path), true);
  }

  @Override
  public boolean putIfAbsent(String path, byte[] bytes) throws IOException {
    if (!putsObjects) {
      String draft = draft(bytes);
      boolean won = rename(draft, path);
      delete(draft);
      if (!won && !exists(path)) {
        throw new IOException("could not create " + at(path));
      }
      return won;
    }
    FSDataOutputStreamBuilder<?, ?> builder = files.createFile(at(path));
    builder.must(CONDITIONAL, true);
    try (OutputStream out = builder.build()) {
      out.write(bytes);
    } catch (IOException e) {
      // Stores differ in how they say that the name is taken.
      if (exists(path)) {
        return false;
      }
      throw e;
    }
    return true;
  }

  @Override
  public void put(String path, byte[] bytes) throws IOException {
    if (putsObjects) {
      write(path, bytes);
      return;
    }
    String draft = draft(bytes);
    delete(path);
    if (!rename(draft, path)) {
      throw new IOException("could not replace " + at(path));
    }
  }

  private String draft(byte[] bytes) throws IOException {
    String draft = FolderLayout.DRAFTS + "/" + UUID.randomUUID();
    write(draft, bytes);
    return draft;
  }

  private void write(String path, byte[] bytes) throws IOException {
    try (OutputStream out = create(path)) {
      out.write(bytes);
    }
  }

  @Override
  public boolean move(String from, String to) throws IOException {
    return exists(from) && rename(from, to);
  }

  private boolean rename(String from, String to) throws IOException {
    files.mkdirs(at(to).getParent());
    try {
      return files.rename(at(from), at(to));
    } catch (FileAlreadyExistsException | FileNotFoundException lostARace) {
      return false;
    }
  }

  @Override
  public void delete(String path) throws IOException {
    files.delete(at(path), true);
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    if (list(folder).isEmpty()) {
      files.delete(at(folder), false);
    }
  }
}
