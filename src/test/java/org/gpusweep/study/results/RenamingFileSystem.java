package org.gpusweep.study.results;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Local files under the scheme {@code renaming}, with HDFS's rule that a rename never replaces. */
public final class RenamingFileSystem extends RawLocalFileSystem {
  static Store storeAt(java.nio.file.Path folder) throws IOException {
    var settings = Map.of("spark.hadoop.fs.renaming.impl", RenamingFileSystem.class.getName());
    return Location.of("renaming://" + folder, settings).open();
  }

  @Override
  public URI getUri() {
    return URI.create("renaming:///");
  }

  @Override
  public String getScheme() {
    return "renaming";
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    LockSupport.parkNanos(
        TimeUnit.MILLISECONDS.toNanos(getConf().getInt("fs.renaming.delay.ms", 0)));
    return !exists(to) && super.rename(from, to);
  }

  /** Hadoop would start a chmod for each file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}
}
