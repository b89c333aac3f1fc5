package org.gpusweep.engine.spec;

import java.util.List;

/** What a job gives for one setting, as a {@link Type} reads it. */
public interface Entry {
  /** One value, which is not blank. */
  String text();

  boolean isNone();

  /** A list's items; anything else is a list of one. */
  List<Entry> items();

  /** The files that it names, each to be read as that kind of thing. */
  <T> List<Input<T>> inputs(Class<T> kind);

  /** Its values. An error says where the entry stands. */
  <T> List<T> read(Type<T> type);
}
