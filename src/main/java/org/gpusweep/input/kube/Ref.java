package org.gpusweep.input.kube;

/**
 * Names an object.
 *
 * @param namespace empty for a kind that has none
 */
record Ref(Kind kind, String namespace, String name) {

  /** As warnings and errors name it: {@code Pod team-a/trainer}. */
  @Override
  public String toString() {
    return kind.word + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}
