package org.gpusweep.study.job;

import java.io.Serializable;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Names files by their stems, adding only as much of their paths as tells them apart. */
final class DistinctNames {
  private DistinctNames() {}

  /** A file's absolute path or URI, and its name without the extension. */
  record File(String location, String stem) implements Serializable {}

  /** A name for each of some different files, which is none of those taken. */
  static List<String> of(List<File> files, Set<String> taken) {
    List<List<String>> candidates = files.stream().map(DistinctNames::candidates).toList();
    int[] chosen = new int[files.size()];
    List<String> names = new ArrayList<>();
    candidates.forEach(each -> names.add(each.get(0)));
    for (boolean moved = true; moved; ) {
      Map<String, Integer> users = new HashMap<>();
      taken.forEach(name -> users.put(name, 1));
      names.forEach(name -> users.merge(name, 1, Integer::sum));
      moved = false;
      for (int i = 0; i < chosen.length; i++) {
        if (users.getOrDefault(names.get(i), 0) > 1 && chosen[i] + 1 < candidates.get(i).size()) {
          names.set(i, candidates.get(i).get(++chosen[i]));
          moved = true;
        }
      }
    }
    return names;
  }

  /** Systems spell an accent as one character or as two, and a name goes into run ids. */
  static String composed(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC);
  }

  /** From the shortest to the whole location. */
  private static List<String> candidates(File file) {
    List<String> parts = Arrays.asList(file.location().split("/", -1));
    int last = parts.size() - 1;
    List<String> candidates = new ArrayList<>();
    for (int first = last; first >= 0; first--) {
      String folders = first == last ? "" : String.join("/", parts.subList(first, last)) + "/";
      candidates.addAll(List.of(composed(folders + file.stem()), folders + parts.get(last)));
    }
    return candidates;
  }
}
