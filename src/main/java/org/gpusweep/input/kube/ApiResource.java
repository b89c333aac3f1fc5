package org.gpusweep.input.kube;

/** A kind as an API server lists it. */
record ApiResource(String apiVersion, String kind, String plural) {
  static ApiResource of(Kind kind) {
    return new ApiResource(kind.apiVersion, kind.word, kind.plural);
  }

  /** Where it is listed across all namespaces. */
  String path() {
    return (apiVersion.contains("/") ? "apis/" : "api/") + apiVersion + "/" + plural;
  }
}
