package org.gpusweep.input.trace;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Sheet;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/** A log in the Standard Workload Format: 18 numbers a line, in which -1 is a missing value. */
final class Swf implements Sheet {
  private static final List<String> COLUMNS =
      List.of(
          """
          job_number submit_time wait_time run_time allocated_processors average_cpu_time used_memory
          requested_processors requested_time requested_memory status user_id group_id executable
          queue partition preceding_job think_time processors"""
              .split("\\s", 0));

  /** The last column is derived: the allocated processors, or else the requested. */
  private static final int FIELDS = COLUMNS.indexOf("processors");

  private static final int ALLOCATED = COLUMNS.indexOf("allocated_processors");
  private static final int REQUESTED = COLUMNS.indexOf("requested_processors");
  private static final int STATUS = COLUMNS.indexOf("status");
  private static final int PRECEDING = COLUMNS.indexOf("preceding_job");

  /** The status of one stretch of a job that was swapped out. Another line sums them up. */
  private static final Set<String> PARTIAL = Set.of("2", "3", "4");

  private static final Pattern SPACES = Pattern.compile("\\h+");

  private final Source source;
  private final BufferedReader lines;
  private final Tallies tallies = new Tallies();
  private String[] cells = {};
  private int line;

  Swf(Source source) {
    this.source = source;
    try {
      lines = Text.lines(source);
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  @Override
  public List<String> columns() {
    return COLUMNS;
  }

  @Override
  public boolean next() {
    try {
      for (String text = lines.readLine(); text != null; text = lines.readLine()) {
        line++;
        if (!text.isBlank() && !text.strip().startsWith(";") && isJob(text.strip())) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  private boolean isJob(String text) {
    cells = SPACES.split(text, FIELDS + 1);
    if (cells.length != FIELDS) {
      throw InputException.at(
          file(),
          line,
          "expected the 18 numbers of an SWF job, separated by spaces, found " + Text.quote(text));
    }
    if (PARTIAL.contains(cell(STATUS))) {
      tallies.add(this, "partial runs are left out, since another line sums them up");
      return false;
    }
    if (NumberCells.plain(cell(PRECEDING)) > 0) {
      tallies.add(this, "a job's wait for a preceding job is not modelled");
    }
    return true;
  }

  @Override
  public String cell(int column) {
    if (column == FIELDS) {
      return cell(ALLOCATED).isEmpty() || cell(ALLOCATED).equals("0")
          ? cell(REQUESTED)
          : cell(ALLOCATED);
    }
    return column < 0 || isMissing(cells[column]) ? "" : cells[column];
  }

  private static boolean isMissing(String cell) {
    return cell.startsWith("-1") && cell.matches("-1(\\.0*)?");
  }

  @Override
  public String file() {
    return source.label();
  }

  @Override
  public int line() {
    return Math.max(1, line);
  }

  @Override
  public List<String> warnings() {
    return tallies.lines();
  }

  @Override
  public void close() {
    try {
      lines.close();
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }
}
