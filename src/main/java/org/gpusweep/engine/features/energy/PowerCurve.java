package org.gpusweep.engine.features.energy;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Cause;
import org.gpusweep.engine.core.Listener;
import org.gpusweep.engine.core.Run;
import org.gpusweep.engine.core.Task;

/** Power against arrived demand, averaged over the events of each whole percent. */
final class PowerCurve implements Listener {
  private final Run run;
  private final NodeDraw draw;
  private final double[] ofNode;
  private final Map<Integer, DoubleSummaryStatistics> byPercent = new TreeMap<>();
  private double watts;

  record Point(int arrivedPct, double watts) {}

  PowerCurve(Run run, NodeDraw draw) {
    this.run = run;
    this.draw = draw;
    ofNode = new double[run.cluster().nodes().size()];
    IntStream.range(0, ofNode.length).forEach(this::read);
  }

  @Override
  public void seated(Task task) {
    read(task.placement().node());
  }

  @Override
  public void bound(Task task) {
    read(task.placement().node());
    note();
  }

  @Override
  public void stopped(Task task, Cause cause) {
    bound(task);
  }

  @Override
  public void unplaced(Task task, String reason) {
    note();
  }

  List<Point> points() {
    return byPercent.entrySet().stream()
        .map(each -> new Point(each.getKey(), each.getValue().getAverage()))
        .toList();
  }

  private void read(int node) {
    double now = draw.now(node);
    watts += now - ofNode[node];
    ofNode[node] = now;
  }

  private void note() {
    long capacity = run.cluster().capacityMilli();
    if (capacity > 0) {
      int percent = (int) Math.rint(100.0 * run.arrivedMilli() / capacity);
      byPercent.computeIfAbsent(percent, first -> new DoubleSummaryStatistics()).accept(watts);
    }
  }
}
