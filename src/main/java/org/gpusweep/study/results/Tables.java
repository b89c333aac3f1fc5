package org.gpusweep.study.results;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.Field;
import org.gpusweep.engine.spec.Need;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Table;

/** The tables of a result folder. The engine's features declare those that a run fills. */
public final class Tables {
  public static final String SUMMARY = "summary";
  public static final String COMPARISONS = "comparisons";

  /** Every table but {@code runs}, whose columns are in {@link RunRow}. */
  public static final List<Table<?>> OF_RESULTS =
      Features.tables().stream().filter(table -> !table.name().equals(Table.RUNS)).toList();

  private Tables() {}

  /** The names of {@code runs} and of {@link #OF_RESULTS}. */
  public static List<String> names() {
    return Stream.concat(Stream.of(Table.RUNS), OF_RESULTS.stream().map(Table::name)).toList();
  }

  /** The declared columns of one of {@link #names}. */
  public static List<? extends Column<?>> columnsOf(String table) {
    return table.equals(Table.RUNS) ? RunRow.COLUMNS : named(table).columns();
  }

  /**
   * The columns of a folder's {@code runs} of which its summary gives statistics. Its tables show
   * which needs its runs have met, and so which features took no part.
   */
  public static List<Field> summarised(Manifest manifest) {
    Set<Need> met = new HashSet<>(Set.of(Need.NOTHING));
    OF_RESULTS.stream()
        .filter(table -> manifest.tables().containsKey(table.name()))
        .forEach(table -> met.add(Features.needOf(table)));
    return RunRow.parts()
        .filter(part -> met.contains(Features.needOf(part)))
        .flatMap(part -> part.columns().stream())
        .filter(Column::summarised)
        .map(Column::field)
        .filter(manifest.fields(Table.RUNS)::contains)
        .toList();
  }

  /** The tables that a run with these settings has rows in, if the job keeps those. */
  static List<Table<?>> wantedBy(Settings settings, Set<String> keep) {
    return Features.of(settings).stream()
        .flatMap(feature -> feature.tables().stream())
        .filter(
            table ->
                table.need().isMet(settings) && (!table.onRequest() || keep.contains(table.name())))
        .toList();
  }

  static Table<?> named(String name) {
    return OF_RESULTS.stream().filter(table -> table.name().equals(name)).findAny().orElseThrow();
  }
}
