package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.gpusweep.engine.advice.Status;
import org.gpusweep.engine.core.GpuAccount;
import org.gpusweep.engine.core.IdleCause;
import org.gpusweep.engine.features.idle.NodeMap;
import org.gpusweep.study.comparison.Numbers;
import org.gpusweep.study.job.Version;

/** A cluster as it is, on one page. */
public final class StatusPage {
  private StatusPage() {}

  /**
   * The page, which needs no other file and no network.
   *
   * @param json what {@code status --format json} prints
   */
  public static String html(String name, Status status, ObjectNode json) {
    GpuAccount total = Status.total(status.nodes());
    String headline =
        "Of %s GPUs: %s allocated, %s free to use, and %s idle but unusable."
            .formatted(
                gpus(total.capacityMilli()),
                gpus(total.allocatedMilli()),
                gpus(total.usableMilli()),
                gpus(total.unusableMilli()));
    String causes =
        Arrays.stream(IdleCause.values())
            .filter(cause -> total.unusableMilli(cause) > 0)
            .map(cause -> gpus(total.unusableMilli(cause)) + " " + cause.words)
            .collect(Collectors.joining("; "));
    var cost = json.path("cost_per_hour");
    int pending = json.at("/pending/pods").asInt();
    List<Page.Fact> facts =
        List.of(
            Page.Fact.of(
                "The cluster",
                "“%s”, with %s, as it was saved. Nothing is simulated. Allocated GPUs are held by pods, whether or not they are busy."
                    .formatted(name, Numbers.count(status.nodes().size(), "GPU node"))),
            Page.Fact.of(
                "What is unusable",
                causes.isEmpty()
                    ? ""
                    : "No pod like the cluster's own fits on these GPUs: " + causes + "."),
            Page.Fact.of(
                "What it costs",
                cost.isMissingNode()
                    ? ""
                    : String.format(
                        Locale.ROOT,
                        "The unusable GPUs cost %,.2f an hour, of %,.2f for all that have a price.",
                        cost.path("unusable_total").asDouble(),
                        cost.path("total").asDouble())),
            Page.Fact.of(
                "What waits",
                pending == 0
                    ? "Nothing is pending."
                    : "Pending: %s, with a demand of %s GPUs."
                        .formatted(
                            Numbers.count(pending, "pod"),
                            gpus(Math.round(1000 * json.at("/pending/gpus").asDouble())))),
            Page.Fact.of(
                "What to do next",
                total.unusableMilli() > 0
                    ? "Start with the nodes to look at, below. Those with the most unusable GPUs come first."
                    : ""));
    GpuMap map = new GpuMap();
    for (Status.NodeUse use : status.nodes()) {
      map.add(
          use.node().name(),
          use.node().type().gpuModel(),
          NodeMap.freeByDevice(use.state()),
          use.node().type().layout().downMilli(),
          use.account().unusableMilli(),
          use.account().cause().map(IdleCause::key).orElse(""));
    }
    ObjectNode data = PageJson.object().put("version", Version.current());
    data.set("status", json);
    map.writeRun(data.putObject("map"));
    return Page.of("status", headline, "", facts, data);
  }

  private static String gpus(long milli) {
    return String.format(Locale.ROOT, "%,.1f", milli / 1000.0).replaceFirst("\\.0$", "");
  }
}
