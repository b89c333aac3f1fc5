package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeType;
import org.gpusweep.model.PodShape;

/**
 * What a milli of each GPU model costs, in milli of waste. A model's load is the share of it that
 * pods which name models would take in a full cluster, spread as evenly as they allow. The price
 * follows from that load, and is 0 for a model that no pod needs.
 */
final class ModelPrices {
  private static final int BALANCING_ROUNDS = 30;

  private final Map<String, Double> prices = new HashMap<>();

  /** Some models, by index, and the share of all GPU demand that only they can serve. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Demand(int[] models, double share) {}

  ModelPrices(Map<PodShape, Integer> mix, List<Node> nodes, DoubleUnaryOperator priceAtLoad) {
    Map<String, Double> capacities = new LinkedHashMap<>();
    double capacity = 0;
    for (Node node : nodes) {
      if (node.type().gpuCount() > 0) {
        capacities.merge(node.type().gpuModel(), (double) node.type().capacityMilli(), Double::sum);
        capacity += node.type().capacityMilli();
      }
    }
    List<String> models = capacities.keySet().stream().sorted().toList();
    double[] supply = new double[models.size()];
    for (int model = 0; model < supply.length; model++) {
      supply[model] = capacities.getOrDefault(models.get(model), 0.0) / capacity;
    }
    double[] loads = balance(demands(mix, models), supply);
    for (int model = 0; model < loads.length; model++) {
      if (loads[model] > 0) {
        prices.put(models.get(model), priceAtLoad.applyAsDouble(loads[model]));
      }
    }
  }

  double of(NodeType type) {
    return prices.isEmpty() ? 0 : prices.getOrDefault(type.gpuModel(), 0.0);
  }

  private static List<Demand> demands(Map<PodShape, Integer> mix, List<String> models) {
    Map<List<String>, Double> milliByModels = new LinkedHashMap<>();
    double total = 0;
    for (Map.Entry<PodShape, Integer> entry : mix.entrySet()) {
      double milli = (double) entry.getValue() * entry.getKey().demandMilli();
      total += milli;
      milliByModels.merge(entry.getKey().gpuModels(), milli, Double::sum);
    }
    List<Demand> demands = new ArrayList<>();
    for (Map.Entry<List<String>, Double> entry : milliByModels.entrySet()) {
      int[] allowed =
          entry.getKey().stream()
              .mapToInt(models::indexOf)
              .filter(i -> i >= 0)
              .distinct()
              .toArray();
      // A pod that names every model is as free as one that names none.
      if (allowed.length > 0 && allowed.length < models.size()) {
        demands.add(new Demand(allowed, entry.getValue() / total));
      }
    }
    return demands;
  }

  /** Splits each demand by the models' pull, and weakens the pull of loaded models each round. */
  private static double[] balance(List<Demand> demands, double[] supply) {
    double[] pull = supply.clone();
    double[] loads = new double[supply.length];
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
      loads = new double[supply.length];
      for (Demand demand : demands) {
        double totalPull = 0;
        for (int model : demand.models()) {
          totalPull += pull[model];
        }
        for (int model : demand.models()) {
          loads[model] += demand.share() * pull[model] / totalPull / supply[model];
        }
      }
      for (int model = 0; model < pull.length; model++) {
        pull[model] /= Math.sqrt(loads[model] + 1e-9);
      }
    }
    return loads;
  }
}
