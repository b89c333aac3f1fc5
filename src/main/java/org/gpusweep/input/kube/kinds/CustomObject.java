package org.gpusweep.input.kube.kinds;

import io.fabric8.kubernetes.api.model.ObjectMeta;

/** An object of a custom resource. */
public interface CustomObject {
  ObjectMeta metadata();
}
