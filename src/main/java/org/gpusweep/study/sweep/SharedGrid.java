package org.gpusweep.study.sweep;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.Objects;
import org.gpusweep.study.job.Grid;
import org.jspecify.annotations.Nullable;

/**
 * The grid, with its inputs, as it is broadcast. Spark measures and serializes a broadcast even in
 * local mode, where tasks then get the driver's own object. That takes a second for every 150,000
 * pods, so there the grid is held only by a reference that Spark does not follow.
 */
final class SharedGrid implements Serializable {
  private static final long serialVersionUID = 1;

  private final @Nullable Grid sent;
  private final transient WeakReference<Grid> inProcess;

  /** The caller keeps the grid for as long as tasks need it. */
  SharedGrid(Grid grid, boolean local) {
    sent = local ? null : grid;
    inProcess = new WeakReference<>(grid);
  }

  boolean isLocal() {
    return sent == null;
  }

  Grid get() {
    return sent != null ? sent : Objects.requireNonNull(inProcess.get());
  }
}
