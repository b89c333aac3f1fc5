package org.gpusweep.pinned;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.study.results.DuckDb;

/**
 * Digests of result tables, over the columns that the release had. A line is a job, a table, its
 * number of rows and their digest.
 */
public final class Digests {
  static final Path FOLDER = Path.of("src/test/resources/pinned");

  private Digests() {}

  /** What the release gave for the job. */
  public static List<String> recorded(String job) {
    return lines("digests.txt").stream().filter(line -> line.startsWith(job + " ")).toList();
  }

  /** The same for a result folder. */
  public static List<String> of(String job, Path out) {
    List<String> tables = DuckDb.tableFolders(out);
    List<String> digests = new ArrayList<>();
    for (String line : lines("columns.txt")) {
      String[] parts = line.split(": ");
      if (tables.contains(parts[0])) {
        String sql =
            "select count(*), coalesce(md5(string_agg(t::text, '' order by t::text)), '-')"
                + " from (select run_id, %s from {%s}) t";
        String digest = DuckDb.value(out, sql.formatted(asReleased(parts[1]), parts[0]));
        digests.add(job + " " + parts[0] + " " + digest.replace('|', ' '));
      }
    }
    return digests;
  }

  /** Takes back the two changes of wording that came with preemption, so that all else is held. */
  private static String asReleased(String columns) {
    return columns
        .replaceFirst(
            "\\bwarnings\\b",
            "replace(warnings, 'without preemption: priority, ', 'preemption is not modelled: ') as warnings")
        .replaceFirst(
            "\\breason\\b",
            "regexp_replace(reason, ' preemption: .*?[.]( Enough|\\$)', '\\\\1') as reason");
  }

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(FOLDER.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
