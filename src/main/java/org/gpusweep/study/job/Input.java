package org.gpusweep.study.job;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A file or folder that a setting names. {@link Inputs} names and loads it once the whole job has
 * been read, because its name depends on the other inputs and its contents on the cluster.
 */
final class Input<T> implements Serializable {
  private static final long serialVersionUID = 1;

  private final String location;
  private final Map<String, T> byCluster = new HashMap<>();
  private String name = "";
  private String digest = "";

  /** Reads an input as it is to be used on a cluster. */
  @FunctionalInterface
  interface Loader<T> {
    T load(InputFile file, InputFile cluster);
  }

  Input(String location) {
    this.location = location;
  }

  /** The file's name without its extension, made distinct from the setting's other inputs. */
  String name() {
    return name;
  }

  String digest() {
    return digest;
  }

  /** An absolute path or a URI. */
  String location() {
    return location;
  }

  T contentsOn(Input<?> cluster) {
    return Objects.requireNonNull(byCluster.get(cluster.location), location);
  }

  void identify(String distinctName, String contentDigest) {
    name = distinctName;
    digest = contentDigest;
  }

  void put(Input<?> cluster, T contents) {
    byCluster.put(cluster.location, contents);
  }
}
