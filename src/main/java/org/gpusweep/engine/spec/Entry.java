package org.gpusweep.engine.spec;

import java.util.List;
import org.gpusweep.plugin.Extension;

/** What a job gives for one setting, as a {@link Type} reads it. */
public interface Entry {
  /** One value, which is not blank. */
  String text();

  boolean isNone();

  /** A list's items; anything else is a list of one. */
  List<Entry> items();

  /** The files that it names, each to be read as that kind of thing. */
  <T> List<Input<T>> inputs(Class<T> kind);

  /** One of those names, or a user's plugin of that kind with each combination of its options. */
  List<Chosen> plugins(Class<? extends Extension> kind, List<String> builtIn);

  /** Its values. An error says where the entry stands. */
  <T> List<T> read(Type<T> type);
}
