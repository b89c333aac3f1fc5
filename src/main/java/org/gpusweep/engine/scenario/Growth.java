package org.gpusweep.engine.scenario;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.engine.spec.ColumnType;
import org.gpusweep.engine.spec.Entry;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.engine.spec.Scalars;
import org.gpusweep.engine.spec.Settings;
import org.gpusweep.engine.spec.Type;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.gpusweep.model.Pod;
import org.gpusweep.model.PodShape;
import org.gpusweep.model.SideStream;

/** More of today's demand, running and pending, in today's proportions. */
public final class Growth {
  private static final double MOST = 1000;

  public static final Key<Double> KEY =
      Key.of(
          "growth", new Share(), 0.0, "Demand beyond today's, running and pending, such as 40%.");

  /** A number in its column, and a percentage in a job file. */
  private record Share() implements Type<Double> {
    @Override
    public List<Double> read(Entry entry) {
      return List.of(parse(entry.text()));
    }

    @Override
    public String canonical(Double value) {
      return text(value);
    }

    @Override
    public ColumnType kind() {
      return ColumnType.NUMBER;
    }

    @Override
    public Object cell(Double value) {
      return value;
    }

    @Override
    public Object resolved(Double value) {
      return text(value);
    }
  }

  private Growth() {}

  /** A bare 2 could mean twice as much, or 2% or 200% more. */
  private static double parse(String text) {
    boolean percent = text.endsWith("%");
    String number = text.replaceFirst("\\h*%$", "");
    if (!number.matches("\\+?\\d{0,9}\\.?\\d{1,9}")
        || (!percent && Double.parseDouble(number) >= 1)) {
      throw new InputException(
          "expected a percentage such as 40%, or a share below 1, not " + Names.quote(text));
    }
    double share = new BigDecimal(number).movePointLeft(percent ? 2 : 0).doubleValue();
    if (share > MOST) {
      throw new InputException("must be at most " + text(MOST) + ", not " + text);
    }
    return share;
  }

  /** As a percentage. */
  public static String text(double share) {
    return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
  }

  static void check(Settings settings, Population pods) {
    double growth = settings.get(KEY);
    if (growth > 0 && settings.find(ScenarioKeys.INFLATION) != null) {
      throw new InputException("growth and inflation both set the demand; give one of them");
    }
    if (!ScenarioKeys.CLOCK.isMet(settings)
        && growth * pods.originals().size() > Inflation.MAX_PODS) {
      throw new InputException(
          "growth: " + Scalars.tooMany("it would add", (int) Inflation.MAX_PODS, "pods"));
    }
  }

  /**
   * The arrivals, and then copies in an order that the seed draws. The copies are the same for
   * every seed: a random choice of large pods would swamp the answer.
   */
  static List<Pod> apply(Settings settings, List<Pod> arrivals, List<Pod> originals) {
    double growth = settings.get(KEY);
    if (growth == 0 || ScenarioKeys.CLOCK.isMet(settings)) {
      return arrivals;
    }
    Map<Object, List<Pod>> pools = new LinkedHashMap<>();
    for (Pod pod : originals) {
      PodShape shape = pod.shape();
      Object pool =
          List.of(
              shape.gpuCount() > 0,
              shape.gpuResource(),
              shape.gpuSpec(),
              pod.spec().rules().unpinned().nodes());
      pools.computeIfAbsent(pool, first -> new ArrayList<>()).add(pod);
    }
    List<Pod> copies = new ArrayList<>();
    pools.values().forEach(pods -> copy(pods, growth, copies));
    Collections.shuffle(copies, SideStream.of(settings.get(ScenarioKeys.SEED), "growth"));
    copies.addAll(0, arrivals);
    return copies;
  }

  /**
   * What is owed and too little for one more large pod goes to smaller ones, and is then rounded
   * up.
   */
  private static void copy(List<Pod> pods, double growth, List<Pod> copies) {
    pods.sort(
        Comparator.comparingLong(Growth::size)
            .thenComparingLong(pod -> pod.shape().cpuMilli())
            .thenComparingLong(pod -> pod.shape().memoryBytes())
            .reversed());
    long seen = 0;
    long copied = 0;
    for (int i = 0; i < pods.size(); i++) {
      Pod pod = pods.get(i);
      seen += size(pod);
      long owed = (long) Math.ceil(growth * seen - 1e-6);
      while (copied + (i == pods.size() - 1 ? 1 : size(pod)) <= owed) {
        Pod copy = pod.copy(pod.name() + "-grown-" + copies.size());
        copies.add(new Pod(copy.name(), copy.shape(), copy.spec(), pod.times(), copy.pin()));
        copied += size(pod);
      }
    }
  }

  /** A pod without a GPU counts by the CPU that scores give it, which is never nothing. */
  private static long size(Pod pod) {
    return pod.shape().gpuCount() > 0
        ? pod.shape().demandMilli()
        : Math.max(100, pod.shape().scoredCpuMilli());
  }
}
