package org.gpusweep.input.trace;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.text.Sheet;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/**
 * The jobs that ran, in the output of {@code sacct -P}. Beside the file's columns it has derived
 * ones, which {@link TraceFormat#SACCT} maps.
 */
final class Sacct implements Sheet {
  static final String ADVICE =
      "run: sacct -a -X -P -S START -o JobID,Account,Submit,Start,End,Elapsed,Timelimit,State,AllocTRES,ReqTRES";

  private static final List<String> DERIVED =
      List.of(
          "job_run",
          "job_gang",
          "job_nodes",
          "job_gpus",
          "job_gpu_type",
          "job_cpus",
          "job_memory",
          "job_start",
          "job_end",
          "job_elapsed",
          "job_limit");

  private static final Set<String> NO_TIME = Set.of("", "Unknown", "None", "N/A");
  private static final String GPU = "gres/gpu";
  private static final String TYPED_GPU = "gres/gpu:";
  private static final Pattern MEMORY = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)([KMGTP]?)");

  private final Sheet rows;
  private final List<String> columns;
  private final Map<String, Integer> places = new HashMap<>();
  private final Map<String, String> derived = new HashMap<>();
  private final Map<String, Integer> runs = new HashMap<>();
  private final Tallies tallies = new Tallies();
  private boolean sawStep;
  private boolean sawGpu;

  Sacct(Sheet rows) {
    this.rows = rows;
    columns = new ArrayList<>(rows.columns());
    for (int i = 0; i < columns.size(); i++) {
      places.putIfAbsent(columns.get(i), i);
    }
    columns.addAll(DERIVED);
    for (String needed :
        List.of("jobid", "submit", "start", "elapsed elapsedraw end", "alloctres reqtres")) {
      List<String> choices = List.of(needed.split(" ", 0));
      if (choices.stream().noneMatch(places::containsKey)) {
        rows.close();
        throw InputException.at(
            file(), line(), choices.get(0), "this column is missing; " + ADVICE);
      }
    }
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    while (rows.next()) {
      String held = own(places.containsKey("alloctres") ? "alloctres" : "reqtres");
      if (own("jobid").contains(".")) {
        sawStep = true;
      } else if (NO_TIME.contains(own("start")) || held.isEmpty()) {
        tallies.add(
            this, "jobs that never started are left out, since how long they would run is unknown");
      } else {
        deriveNames();
        deriveRequests(resources(held));
        deriveTimes();
        return true;
      }
    }
    return false;
  }

  /**
   * With {@code -D} a job that was requeued has a row for each run. {@code 7+1} is part of job 7.
   */
  private void deriveNames() {
    String id = own("jobid");
    int run = runs.merge(id, 1, Integer::sum);
    String suffix = run == 1 ? "" : "-run" + run;
    if (run > 1) {
      tallies.add(this, "a job that is listed again counts as a further run of it");
    }
    derived.put("job_run", id + suffix);
    derived.put("job_gang", id.contains("+") ? id.substring(0, id.indexOf('+')) + suffix : "");
  }

  private void deriveRequests(Map<String, String> held) {
    long typed = 0;
    for (Map.Entry<String, String> entry : held.entrySet()) {
      typed += entry.getKey().startsWith(TYPED_GPU) ? count(entry.getValue()) : 0;
      if (entry.getKey().equals("gres/mps") || entry.getKey().equals("gres/shard")) {
        tallies.add(
            this,
            entry.getKey()
                + " is not counted as a GPU, since sacct does not say what share of one it is");
      }
    }
    long gpus = held.containsKey(GPU) ? count(held.get(GPU)) : typed;
    sawGpu |= gpus > 0;
    // What a job got names a type even when any would have done.
    StringJoiner types = new StringJoiner("|");
    for (String name : resources(own("reqtres")).keySet()) {
      if (name.startsWith(TYPED_GPU)) {
        types.add(name.substring(TYPED_GPU.length()));
      }
    }
    derived.put("job_gpus", Long.toString(gpus));
    derived.put("job_gpu_type", types.toString());
    derived.put("job_nodes", held.getOrDefault("node", own("nnodes")));
    derived.put("job_cpus", held.getOrDefault("cpu", "0"));
    derived.put("job_memory", bytes(held.getOrDefault("mem", "0")));
  }

  private void deriveTimes() {
    String start = own("start");
    String end = NO_TIME.contains(own("end")) ? "" : own("end");
    String elapsed = places.containsKey("elapsed") ? own("elapsed") : own("elapsedraw");
    if (end.isEmpty() && elapsed.isEmpty()) {
      tallies.add(
          this, "jobs that had not ended never do; give sacct's Elapsed to count them up to now");
    } else if (end.isEmpty() && (places.containsKey("end") || own("state").equals("RUNNING"))) {
      tallies.add(this, "jobs that had not ended count only for the time that they had run");
    }
    if (!elapsed.isEmpty() && (isBefore(start, own("submit")) || isBefore(end, start))) {
      tallies.add(
          this, "Start and End are not read where they go back in time, as when the clocks change");
      start = "";
      end = "";
    }
    String minutes = own("timelimitraw");
    derived.put("job_start", start);
    derived.put("job_end", end);
    derived.put(
        "job_elapsed",
        elapsed.isEmpty() || places.containsKey("elapsed") ? elapsed : elapsed + "s");
    derived.put("job_limit", NumberCells.plain(minutes) >= 0 ? minutes + "min" : own("timelimit"));
  }

  /** Only for sacct's own form, in which text sorts as time does. */
  private static boolean isBefore(String time, String other) {
    return time.indexOf('T') == "2024-05-31".length()
        && time.length() == other.length()
        && time.compareTo(other) < 0;
  }

  private Map<String, String> resources(String list) {
    Map<String, String> resources = new LinkedHashMap<>();
    for (String entry : list.isEmpty() ? new String[0] : list.split(",", 0)) {
      int equals = entry.indexOf('=');
      if (equals < 0 || entry.endsWith("+")) {
        throw fault(Text.quote(list) + " is not a whole list such as cpu=8,gres/gpu=1; " + ADVICE);
      }
      resources.put(entry.substring(0, equals).strip(), entry.substring(equals + 1).strip());
    }
    return resources;
  }

  private long count(String text) {
    long count = NumberCells.plain(text);
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw fault(Text.quote(text) + " is not a number of GPUs");
    }
    return count;
  }

  /** Slurm's units are binary, and its bare one is the MiB. */
  private String bytes(String memory) {
    Matcher parts = MEMORY.matcher(memory);
    if (!parts.matches()) {
      throw fault(Text.quote(memory) + " is not an amount of memory");
    }
    int power = parts.group(2).isEmpty() ? 2 : "KMGTP".indexOf(parts.group(2)) + 1;
    return new BigDecimal(parts.group(1))
        .multiply(BigDecimal.valueOf(1L << (10 * power)))
        .toBigInteger()
        .toString();
  }

  private InputException fault(String cause) {
    return InputException.at(file(), line(), "TRES", cause);
  }

  private String own(String name) {
    return rows.cell(places.getOrDefault(name, -1));
  }

  @Override
  public String cell(int column) {
    if (column >= rows.columns().size()) {
      return derived.getOrDefault(columns.get(column), "");
    }
    String cell = rows.cell(column);
    // So that "CANCELLED by 1234" is one state, whoever it was.
    return cell.startsWith("CANCELLED by ") ? "CANCELLED" : cell;
  }

  @Override
  public String file() {
    return rows.file();
  }

  @Override
  public int line() {
    return rows.line();
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(tallies.lines());
    if (runs.isEmpty() && sawStep && warnings.isEmpty()) {
      warnings.add(file() + ": it lists only steps, and not the jobs that they are part of");
    } else if (!runs.isEmpty() && !sawGpu) {
      warnings.add(
          file()
              + ": no job has gres/gpu, which Slurm records only if AccountingStorageTRES lists it");
    }
    warnings.addAll(rows.warnings());
    return warnings;
  }

  @Override
  public void close() {
    rows.close();
  }
}
