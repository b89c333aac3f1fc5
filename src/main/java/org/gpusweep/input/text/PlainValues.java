package org.gpusweep.input.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between trees and ordinary maps, lists and strings. */
final class PlainValues {
  private PlainValues() {}

  static Tree toTree(@Nullable Object value, Tree into) {
    if (value instanceof Tree tree) {
      return tree;
    }
    if (value instanceof Map<?, ?> entries) {
      Map<String, Tree> map = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        String key = String.valueOf(entry.getKey());
        map.put(key, toTree(entry.getValue(), new Tree(into.file(), 0, into, key, 0)));
      }
      into.map = new Entries();
      map.forEach(into.map::add);
    } else if (value instanceof Collection<?> items) {
      List<Tree> list = new ArrayList<>();
      for (Object item : items) {
        list.add(toTree(item, new Tree(into.file(), 0, into, null, list.size())));
      }
      into.list = list;
    } else if (value != null) {
      into.scalar = value.toString();
    }
    return into;
  }

  static @Nullable Object toPlain(Tree tree) {
    if (tree.map != null) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      tree.map.forEach((key, value) -> map.put(key, toPlain(value)));
      return map;
    }
    if (tree.list != null) {
      List<@Nullable Object> list = new ArrayList<>();
      tree.list.forEach(item -> list.add(toPlain(item)));
      return list;
    }
    return tree.scalar;
  }
}
