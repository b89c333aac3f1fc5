package org.gpusweep.engine.spec;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A file or folder that a setting names. It is named and loaded once the whole job has been read,
 * because its name depends on the other inputs and its contents on the cluster.
 */
public final class Input<T> implements Serializable {
  private static final long serialVersionUID = 1;

  private final String location;
  private final String givenName;
  private final Map<String, T> byCluster = new HashMap<>();
  private String name = "";
  private String digest = "";
  private boolean manifests;

  /** The location is an absolute path or a URI. The name is empty unless the job gives one. */
  public Input(String location, String givenName) {
    this.location = location;
    this.givenName = givenName;
  }

  /** The given name, or else the file's, made distinct from the setting's other inputs. */
  public String name() {
    return givenName.isEmpty() ? name : givenName;
  }

  String givenName() {
    return givenName;
  }

  boolean isManifests() {
    return manifests;
  }

  public String digest() {
    return digest;
  }

  public String location() {
    return location;
  }

  /** What it holds, as read for the {@link Settings#location} of a run. */
  public T contentsOn(String cluster) {
    return Objects.requireNonNull(byCluster.get(cluster), location);
  }

  public void identify(String distinctName, String contentDigest, boolean ofKubernetes) {
    manifests = ofKubernetes;
    name = distinctName;
    digest = contentDigest;
  }

  public void put(String cluster, T contents) {
    byCluster.put(cluster, contents);
  }
}
