package org.gpusweep.engine.features.curves;

import java.util.ArrayList;
import java.util.List;

/** Allocation and fragmentation against arrived demand, averaged for each whole percent. */
public final class Curve {
  private final long capacityMilli;

  /** In rising order, since arrived demand never falls. */
  private final List<Bucket> buckets = new ArrayList<>();

  /** The means over the events at which this percentage of capacity had arrived. */
  public record Point(
      int arrivedPct, double allocatedPct, double fragmentedPct, double fragmentedIdlePct) {}

  Curve(long capacityMilli) {
    this.capacityMilli = capacityMilli;
  }

  void note(long arrivedMilli, long allocatedMilli, double fragmentedMilli) {
    if (capacityMilli == 0) {
      return;
    }
    int percent = (int) Math.rint(100.0 * arrivedMilli / capacityMilli);
    if (buckets.isEmpty() || buckets.get(buckets.size() - 1).percent != percent) {
      buckets.add(new Bucket(percent));
    }
    Bucket bucket = buckets.get(buckets.size() - 1);
    long idle = capacityMilli - allocatedMilli;
    bucket.events++;
    bucket.allocated += allocatedMilli;
    bucket.fragmented += fragmentedMilli;
    bucket.fragmentedOfIdle += idle == 0 ? 0 : fragmentedMilli / idle;
  }

  /**
   * A point for each percent that events reached, and for the gaps next to them.
   *
   * @param targetPct the curve goes one past its last event if that lies below this
   */
  List<Point> points(long targetPct) {
    List<Point> points = new ArrayList<>();
    Bucket none = new Bucket(Integer.MIN_VALUE);
    for (int i = 0; i < buckets.size(); i++) {
      Bucket bucket = buckets.get(i);
      int percent = bucket.percent;
      Bucket before = i > 0 ? buckets.get(i - 1) : none;
      if (percent > 0 && before.percent < percent - 1) {
        points.add(mean(percent - 1, before.percent == percent - 2 ? before : none, bucket));
      }
      points.add(mean(percent, none, bucket));
      if (i + 1 < buckets.size() ? buckets.get(i + 1).percent > percent + 2 : percent < targetPct) {
        points.add(mean(percent + 1, none, bucket));
      }
    }
    return points;
  }

  private Point mean(int percent, Bucket a, Bucket b) {
    double scale = 100.0 / (a.events + b.events);
    return new Point(
        percent,
        (a.allocated + b.allocated) * scale / capacityMilli,
        (a.fragmented + b.fragmented) * scale / capacityMilli,
        (a.fragmentedOfIdle + b.fragmentedOfIdle) * scale);
  }

  private static final class Bucket {
    final int percent;
    int events;
    long allocated;
    double fragmented;
    double fragmentedOfIdle;

    Bucket(int percent) {
      this.percent = percent;
    }
  }
}
