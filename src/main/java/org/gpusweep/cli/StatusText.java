package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.gpusweep.engine.advice.PendingJob;
import org.gpusweep.engine.advice.Status;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.IdleCause;

/** A cluster's status for people to read. */
final class StatusText {
  private static final int MAX_NODES = 10;
  private static final int MAX_REASONS = 10;

  private final StatusView view;
  private final PrintWriter out;

  private StatusText(StatusView view, PrintWriter out) {
    this.view = view;
    this.out = out;
  }

  static void print(StatusView view, PrintWriter out) {
    StatusText text = new StatusText(view, out);
    text.totals();
    out.println();
    if (view.by.equals(StatusView.NAMESPACE)) {
      text.namespaces();
    } else {
      text.groups();
    }
    text.nodes();
    text.pending();
  }

  private void totals() {
    List<Status.NodeUse> nodes = view.status.nodes();
    GpuAccount total = Status.total(nodes);
    TextTable table = new TextTable(priced("Per hour", "", "GPUs", "Share", ""));
    TotalRow row =
        (name, part, words) -> {
          long milli = part.applyAsLong(total);
          String share =
              RunText.format("%.1f%%", 100.0 * milli / Math.max(1, total.capacityMilli()));
          table.row(
              priced(
                  money(view.costPerHour(nodes, part)), name, RunText.units(milli), share, words));
        };
    row.add("Physical", GpuAccount::capacityMilli, "on " + RunText.count(nodes.size(), "node"));
    row.add("Allocated", GpuAccount::allocatedMilli, "held by pods, whether or not they are busy");
    row.add(
        "Usable", GpuAccount::usableMilli, "idle, and more pods like the cluster's own would fit");
    row.add("Unusable", GpuAccount::unusableMilli, "idle, and no such pod fits");
    for (IdleCause cause : IdleCause.values()) {
      if (total.unusableMilli(cause) > 0) {
        row.add("  " + cause.key(), account -> account.unusableMilli(cause), cause.words);
      }
    }
    table.print(out);
  }

  private interface TotalRow {
    void add(String name, ToLongFunction<GpuAccount> part, String words);
  }

  private void groups() {
    TextTable table =
        new TextTable(
            priced(
                "Unusable per hour",
                view.by,
                "Nodes",
                "GPUs",
                "Allocated",
                "Usable",
                "Unusable",
                "Because of"));
    view.groups()
        .forEach(
            (name, nodes) -> {
              GpuAccount account = Status.total(nodes);
              table.row(
                  priced(
                      money(view.costPerHour(nodes, GpuAccount::unusableMilli)),
                      name.isEmpty() ? "(none)" : name,
                      Integer.toString(nodes.size()),
                      RunText.units(account.capacityMilli()),
                      RunText.units(account.allocatedMilli()),
                      RunText.units(account.usableMilli()),
                      RunText.units(account.unusableMilli()),
                      causes(account)));
            });
    table.print(out);
  }

  private void namespaces() {
    TextTable table =
        new TextTable(priced("Allocated per hour", view.by, "Allocated", "Pending", ""));
    view.namespaces()
        .forEach(
            (name, share) ->
                table.row(
                    priced(
                        money(share.costPerHour()),
                        name,
                        gpus(share.allocated()),
                        gpus(share.pending()),
                        "")));
    table.print(out);
  }

  private void nodes() {
    List<Status.NodeUse> nodes = view.toLookAt();
    if (nodes.isEmpty()) {
      return;
    }
    TextTable table =
        new TextTable(
            "Nodes to look at", "Unusable", "CPU free now", "GiB free now", "Largest pod");
    nodes.stream()
        .limit(MAX_NODES)
        .forEach(
            use ->
                table.row(
                    use.node().name(),
                    causes(use.account()),
                    RunText.units(use.state().freeCpuMilli()),
                    RunText.format("%,d", use.state().freeMemoryBytes() >> 30),
                    StatusView.holder(use)));
    out.println();
    table.print(out);
    more(nodes.size() - MAX_NODES, "more node");
  }

  /** Jobs that wait for one reason stand together. */
  private void pending() {
    out.println();
    if (view.status.pending().isEmpty()) {
      out.println("Nothing is pending.");
      return;
    }
    out.println("Pending: " + demand(view.status.pending()));
    Map<String, List<PendingJob>> byReason =
        view.status.pending().stream()
            .collect(
                Collectors.groupingBy(PendingJob::reason, LinkedHashMap::new, Collectors.toList()));
    for (List<PendingJob> jobs : byReason.values().stream().limit(MAX_REASONS).toList()) {
      PendingJob first = jobs.get(0);
      String others = jobs.size() == 1 ? "" : " and " + RunText.count(jobs.size() - 1, "more job");
      out.println(
          Console.oneLine(
              "  "
                  + first.kind()
                  + " "
                  + first.namespace()
                  + "/"
                  + first.name()
                  + others
                  + ": "
                  + demand(jobs)));
      out.println(Console.oneLine("    " + first.reason()));
    }
    more(byReason.size() - MAX_REASONS, "more reason");
  }

  private void more(int count, String noun) {
    if (count > 0) {
      out.println("and " + RunText.count(count, noun) + "; --format json has all");
    }
  }

  private static String demand(List<PendingJob> jobs) {
    double gpus = jobs.stream().mapToDouble(PendingJob::gpus).sum();
    return RunText.count(jobs.stream().mapToLong(PendingJob::pods).sum(), "pod")
        + ", "
        + gpus(gpus)
        + (gpus > 0 && gpus <= 1 ? " GPU" : " GPUs");
  }

  /** As in {@code 8 down, 12 memory}. */
  static String causes(GpuAccount account) {
    return Arrays.stream(IdleCause.values())
        .filter(cause -> account.unusableMilli(cause) > 0)
        .map(cause -> RunText.units(account.unusableMilli(cause)) + " " + cause.key())
        .collect(Collectors.joining(", "));
  }

  /** The cells, and with prices the cost before the last of them. */
  private List<String> priced(String cost, String... cells) {
    List<String> row = new ArrayList<>(List.of(cells));
    if (view.isPriced()) {
      row.add(row.size() - 1, cost);
    }
    return row;
  }

  private static String gpus(double gpus) {
    return RunText.units(1000 * gpus);
  }

  private static String money(double amount) {
    return RunText.format("%,.2f", amount);
  }
}
