package org.gpusweep.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Names files by their stems, adding only as much of their paths as tells them apart. */
final class DistinctNames {
  private DistinctNames() {}

  /** A name for each of some different locations. */
  static Map<String, String> of(List<String> locations) {
    List<List<String>> candidates = locations.stream().map(DistinctNames::candidates).toList();
    int[] chosen = new int[locations.size()];
    for (boolean moved = true; moved; ) {
      Map<String, List<Integer>> users = new HashMap<>();
      for (int i = 0; i < chosen.length; i++) {
        users.computeIfAbsent(candidates.get(i).get(chosen[i]), name -> new ArrayList<>()).add(i);
      }
      moved = false;
      for (List<Integer> clashing : users.values()) {
        for (int i : clashing) {
          if (clashing.size() > 1 && chosen[i] + 1 < candidates.get(i).size()) {
            chosen[i]++;
            moved = true;
          }
        }
      }
    }
    Map<String, String> names = new LinkedHashMap<>();
    IntStream.range(0, chosen.length)
        .forEach(i -> names.put(locations.get(i), candidates.get(i).get(chosen[i])));
    return names;
  }

  /** From the shortest to the whole location. */
  private static List<String> candidates(String location) {
    List<String> parts = new ArrayList<>(Arrays.asList(location.split("/", -1)));
    parts.removeAll(Collections.singleton(""));
    List<String> candidates = new ArrayList<>();
    String file = parts.isEmpty() ? location : parts.remove(parts.size() - 1);
    String stem = stem(file);
    candidates.addAll(List.of(stem, file));
    for (int first = parts.size() - 1; first >= 0; first--) {
      String folders = String.join("/", parts.subList(first, parts.size())) + "/";
      candidates.addAll(List.of(folders + stem, folders + file));
    }
    candidates.add(location);
    return candidates;
  }

  /** {@code pods.csv.gz} gives {@code pods}. A folder named {@code v1.2} has no extension. */
  private static String stem(String file) {
    return file.replaceFirst("(?<=.)(\\.[A-Za-z][A-Za-z0-9]*)?(\\.gz)?$", "");
  }
}
