package org.gpusweep.engine.core;

/** Something under way that can be called off. */
public interface Cancellable {
  void cancel();
}
