package org.gpusweep.input.text;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** A file or folder on a Hadoop file system. Hadoop's classes load only when one is made. */
final class HadoopSource extends Source {

  private final FileSystem files;
  private final Path path;
  private @Nullable FileStatus status;

  private HadoopSource(FileSystem files, Path path, @Nullable FileStatus status) {
    this.files = files;
    this.path = path;
    this.status = status;
  }

  static Source parse(String uri) {
    Configuration settings = new Configuration();
    HadoopSettings.with(Map.of()).forEach(settings::set);
    try {
      Path path = new Path(uri);
      return new HadoopSource(path.getFileSystem(settings), path, null);
    } catch (IOException | RuntimeException | NoClassDefFoundError e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new InputException(uri + ": cannot open this file system: " + cause, e);
    }
  }

  @Override
  public String label() {
    return path.toString();
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public boolean exists() {
    return status() != null;
  }

  @Override
  public boolean isFolder() {
    FileStatus found = status();
    return found != null && found.isDirectory();
  }

  @Override
  public Source parent() {
    return path.isRoot() ? this : new HadoopSource(files, path.getParent(), null);
  }

  @Override
  Source child(String relativePath) {
    // Path(parent, String) would take a colon in the name for the end of a scheme.
    return relativePath.isEmpty()
        ? this
        : new HadoopSource(files, new Path(path, new Path(null, null, "./" + relativePath)), null);
  }

  @Override
  List<Source> children() throws IOException {
    List<Source> children = new ArrayList<>();
    for (FileStatus child : files.listStatus(path)) {
      children.add(
          new HadoopSource(files, new Path(child(child.getPath().getName()).location()), child));
    }
    return children;
  }

  @Override
  InputStream stream() throws IOException {
    return files.open(path);
  }

  @Override
  long sizeBytes() throws IOException {
    FileStatus found = status();
    if (found == null) {
      throw new FileNotFoundException(label());
    }
    return found.getLen();
  }

  private @Nullable FileStatus status() {
    if (status == null) {
      try {
        status = files.getFileStatus(path);
      } catch (FileNotFoundException e) {
        return null;
      } catch (IOException | RuntimeException e) {
        throw unreadable(e);
      }
    }
    return status;
  }
}
