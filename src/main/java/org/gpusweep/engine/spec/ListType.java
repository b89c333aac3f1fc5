package org.gpusweep.engine.spec;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** A plain list: one value, not an axis. A single entry stands for a list of one. */
record ListType<T>(Type<T> element) implements Type<List<T>> {

  @Override
  public List<List<T>> read(Entry entry) {
    List<T> values = new ArrayList<>();
    if (!entry.isNone()) {
      entry.items().forEach(item -> values.addAll(item.read(element)));
    }
    return List.of(List.copyOf(values));
  }

  @Override
  public String canonical(List<T> value) {
    return value.isEmpty()
        ? Key.NONE
        : value.stream().map(element::canonical).collect(joining(","));
  }

  @Override
  public Object cell(List<T> value) {
    return value.isEmpty()
        ? Key.NONE
        : value.stream().map(each -> element.cell(each).toString()).collect(joining("+"));
  }

  @Override
  public Object resolved(List<T> value) {
    return value.stream().map(element::resolved).toList();
  }

  @Override
  public boolean isList() {
    return true;
  }
}
