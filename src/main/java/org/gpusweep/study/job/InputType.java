package org.gpusweep.study.job;

import java.util.List;

/** A path, glob or URI. An input counts by its name and contents, never by where it lies. */
record InputType<T>(Input.Loader<T> loader) implements Type<Input<T>> {

  @Override
  public List<Input<T>> read(Given given, Inputs inputs) {
    return given.sources().stream()
        .map(source -> inputs.add(new InputFile(source), loader))
        .toList();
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
    return value.location();
  }
}
