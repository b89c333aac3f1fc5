package org.gpusweep.results;

import java.util.List;
import org.gpusweep.queued.QueuedResult;

/** The columns and tables of a queued replay. */
public final class QueuedTables {
  /** Further columns of {@code runs}, null in any other replay. */
  static final List<Column<QueuedResult>> RUN_COLUMNS = List.of();

  static final List<Table<?>> TABLES = List.of();

  private QueuedTables() {}
}
