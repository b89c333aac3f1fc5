package org.gpusweep.study.job;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Tree;

/**
 * Reads a flag's value. Commas outside brackets separate values, and a value in braces or square
 * brackets is YAML. Paths start from the working directory.
 */
final class FlagText {
  private FlagText() {}

  static Given parse(String text, String flag) {
    Source here = Source.of("");
    List<Given> items = new ArrayList<>();
    for (String part : isFile(text) ? List.of(text) : split(text)) {
      String item = part.strip();
      boolean isYaml =
          (item.startsWith("{") && item.endsWith("}"))
              || (item.startsWith("[") && item.endsWith("]"));
      Object plain = isYaml ? Documents.parse(item, flag).toPlain() : item;
      items.add(Given.of(Tree.of(plain, flag), here));
    }
    return items.size() == 1 ? items.get(0) : items.get(0).withItems(items);
  }

  /** A local file's name may hold a comma. */
  private static boolean isFile(String text) {
    return text.contains(",") && new File(text).exists();
  }

  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ("([{".indexOf(c) >= 0) {
        depth++;
      } else if (")]}".indexOf(c) >= 0) {
        depth--;
      } else if (c == ',' && depth <= 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }
}
