package org.gpusweep.engine.advice;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.gpusweep.engine.core.Result;
import org.gpusweep.engine.simulation.Features;
import org.gpusweep.engine.spec.Column;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Suggestions;

/** A limit on one figure of a run, such as {@code job_wait_p95_s <= 600}. */
public record Goal(String column, String operator, double bound) implements Serializable {
  private static final Pattern FORM =
      Pattern.compile("\\s*(\\w+)\\s*(<=|>=|<|>)\\s*(\\d{0,15}\\.?\\d{1,15})\\s*");

  public static Goal parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new InputException(
          "--goal: expected a figure, one of < <= > >= and a number, as in 'job_wait_p95_s <= 600', not "
              + Names.quote(text));
    }
    List<String> figures =
        figures()
            .flatMap(table -> table.columns().stream())
            .filter(
                column -> column.type() == ColumnType.NUMBER || column.type() == ColumnType.WHOLE)
            .map(Column::name)
            .toList();
    if (!figures.contains(parts.group(1))) {
      throw new InputException("--goal: " + Suggestions.unknown("figure", parts.group(1), figures));
    }
    return new Goal(parts.group(1), parts.group(2), Double.parseDouble(parts.group(3)));
  }

  private static Stream<Table<?>> figures() {
    return Features.tables().stream().filter(table -> table.name().equals(Table.RUNS));
  }

  /** NaN if the run has none. */
  double figureOf(Result result) {
    return figures()
        .mapToDouble(table -> figureOf(table, result))
        .filter(value -> !Double.isNaN(value))
        .findFirst()
        .orElse(Double.NaN);
  }

  private <R> double figureOf(Table<R> table, Result result) {
    int index = table.columnNames().indexOf(column);
    R row = index < 0 ? null : result.find(table);
    return row != null && table.columns().get(index).cell(row) instanceof Number number
        ? number.doubleValue()
        : Double.NaN;
  }

  public boolean isMetBy(double figure) {
    return (isCeiling() ? figure < bound : figure > bound)
        || (figure == bound && operator.endsWith("="));
  }

  public boolean isCeiling() {
    return operator.startsWith("<");
  }

  public String text() {
    return column + " " + operator + " " + Scalars.plain(bound);
  }
}
