package org.gpusweep.study.results;

import java.util.Locale;
import java.util.regex.Pattern;

/** The names inside a result folder. */
final class FolderLayout {
  static final String MANIFEST = "gpusweep.json";
  static final String JOB = "resolved-job.yaml";
  static final String HISTORY = "gpusweep-history.json";
  static final String INPUTS = "inputs";
  static final String REPORT = "report.html";
  static final String REPORT_MARK = "<meta name=\"generator\" content=\"gpusweep";

  static final String PRIVATE = "_gpusweep";
  static final String LOCK = PRIVATE + "/lock";
  static final String LOG = PRIVATE + "/log";
  static final String STAGING = PRIVATE + "/staging";
  static final String DRAFTS = PRIVATE + "/drafts";

  /** The only file of a table that is replaced as a whole, outside the log. */
  static final String WHOLE_TABLE = "part-all.parquet";

  static final String COMPARISONS = Tables.COMPARISONS + "/" + WHOLE_TABLE;

  private static final Pattern PART =
      Pattern.compile("part-(all|[0-9]{6,}-[0-9a-f]{8}(-failed)?)\\.parquet");
  private static final Pattern PART_PATH = Pattern.compile("[a-z0-9_]+/" + PART.pattern());
  private static final Pattern STAGED_PATH =
      Pattern.compile(STAGING + "/[0-9a-f-]+/[0-9a-f-]+\\.[a-z0-9_-]+");

  private FolderLayout() {}

  static String number(int entry) {
    return String.format(Locale.ROOT, "%06d", entry);
  }

  static String part(String table, int entry, String token, boolean failed) {
    return table + "/part-" + number(entry) + "-" + token + (failed ? "-failed" : "") + ".parquet";
  }

  /** Whether gpusweep gives this name to files in table folders. */
  static boolean isPart(String name) {
    return PART.matcher(name).matches();
  }

  static boolean isPartPath(String path) {
    return PART_PATH.matcher(path).matches();
  }

  static boolean isStagedPath(String path) {
    return STAGED_PATH.matcher(path).matches();
  }

  /** Whether readers of a table's glob take this file. */
  static boolean isParquet(String name) {
    return name.endsWith(".parquet") && !name.startsWith(".") && !name.startsWith("_");
  }
}
