package org.gpusweep.input.kube;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.GpuLayout;
import org.gpusweep.model.InputException;

/**
 * Reads the annotations in which HAMi and Volcano list a node's cards, and those that a pod got.
 */
final class CardLists {
  static final String HAMI = "hami.io/node-nvidia-register";
  static final String VOLCANO = "volcano.sh/node-vgpu-register";
  static final List<String> OF_NODES = List.of(HAMI, VOLCANO);

  private static final String OLD_VOLCANO_INDEX = "volcano.sh/gpu-index";
  static final List<String> OF_PODS =
      List.of("hami.io/vgpu-devices-allocated", "volcano.sh/vgpu-ids-new", OLD_VOLCANO_INDEX);

  /** KAI Scheduler gives all pods on one GPU the same value, or the same end of the key. */
  private static final String KAI_GROUP = "runai-gpu-group";

  /**
   * A card that a pod was given.
   *
   * @param card its id, its number, or its KAI group
   * @param memoryMib 0 if the list does not say
   */
  record Grant(String card, int memoryMib, int corePercent) {}

  private CardLists() {}

  /** A node's cards by id, in their order. */
  static Map<String, GpuLayout.Card> cards(String key, Item item) {
    String text = item.annotations().getOrDefault(key, "").strip();
    Map<String, GpuLayout.Card> cards = new LinkedHashMap<>();
    try {
      if (text.startsWith("[")) {
        for (Tree card : Documents.parse(text, key).items()) {
          cards.put(
              card.get("id").text(),
              card(
                  card.get("count").text("0"),
                  card.get("devmem").text(),
                  card.get("devcore").text("100"),
                  card.get("health").text("false")));
        }
        return cards;
      }
      for (String[] card : records(text)) {
        // Volcano leaves out the cores and the NUMA node.
        boolean full = key.equals(HAMI);
        cards.put(card[0], card(card[1], card[2], full ? card[3] : "100", card[full ? 6 : 4]));
      }
      return cards;
    } catch (InputException | NumberFormatException | ArrayIndexOutOfBoundsException e) {
      item.warn("annotation " + key, "is not a list of cards, and is ignored");
      return Map.of();
    }
  }

  private static GpuLayout.Card card(String users, String memoryMib, String cores, String healthy) {
    return new GpuLayout.Card(
        Integer.parseInt(users),
        Math.max(1, Integer.parseInt(memoryMib)),
        Integer.parseInt(cores),
        Boolean.parseBoolean(healthy));
  }

  /** What the pod's containers were given; nothing if the dump does not say. */
  static List<Grant> grants(Item item) {
    List<Grant> grants = new ArrayList<>();
    for (String key : OF_PODS) {
      for (String[] fields : records(item.annotations().getOrDefault(key, ""))) {
        if (key.equals(OLD_VOLCANO_INDEX)) {
          Arrays.stream(fields).forEach(index -> grants.add(new Grant(index, 0, 0)));
        } else if (fields.length > 3
            && (fields[2] + "," + fields[3]).matches("\\d{1,9},\\d{1,3}")) {
          // An instance of dynamic MIG follows its card's id in brackets.
          String id = fields[0].replaceFirst("\\[.*", "");
          grants.add(new Grant(id, Integer.parseInt(fields[2]), Integer.parseInt(fields[3])));
        } else {
          item.warn("annotation " + key, "is not a list of cards, and is ignored");
        }
      }
    }
    item.metadata()
        .getLabels()
        .forEach(
            (label, group) -> {
              if (label.equals(KAI_GROUP) || label.startsWith(KAI_GROUP + "/")) {
                grants.add(new Grant(group, 0, 0));
              }
            });
    return List.copyOf(grants);
  }

  private static List<String[]> records(String text) {
    return text.isEmpty()
        ? List.of()
        : Arrays.stream(text.split("[:;]", -1))
            .filter(each -> !each.isBlank())
            .map(each -> each.strip().split(",", -1))
            .toList();
  }
}
