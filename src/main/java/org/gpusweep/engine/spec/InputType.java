package org.gpusweep.engine.spec;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A path, glob or URI. An input counts by its name and contents, never by where it lies. */
record InputType<T>(Class<T> contents) implements Type<Input<T>> {
  @Override
  public List<Input<T>> read(Entry entry) {
    return entry.inputs(contents);
  }

  @Override
  public String canonical(Input<T> value) {
    return value.name() + "@" + value.digest();
  }

  @Override
  public Object cell(Input<T> value) {
    return value.name();
  }

  @Override
  public Object resolved(Input<T> value) {
    return value.givenName().isEmpty()
        ? value.location()
        : new TreeMap<>(Map.of("name", value.givenName(), "path", value.location()));
  }
}
