package org.gpusweep.study.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.gpusweep.engine.spec.Key;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * Part of a job as the user gave it. Flags are laid over the file, so each part knows its own place
 * and the folder that its paths start from.
 */
final class Given {
  private final Tree tree;
  private final Source folder;
  private final @Nullable List<Given> items;
  private final @Nullable Map<String, Given> fields;

  /** As a cause, marks an error that already says where it is. */
  private static final class Placed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private Given(
      Tree tree, Source folder, @Nullable List<Given> items, @Nullable Map<String, Given> fields) {
    this.tree = tree;
    this.folder = folder;
    this.items = items;
    this.fields = fields;
  }

  static Given of(Tree tree, Source folder) {
    Given plain = new Given(tree, folder, null, null);
    if (tree.isList()) {
      return plain.withItems(tree.items().stream().map(item -> of(item, folder)).toList());
    }
    if (!tree.isMap()) {
      return plain;
    }
    Map<String, Given> fields = new LinkedHashMap<>();
    tree.entries().forEach((name, value) -> fields.put(name, of(value, folder)));
    return plain.withFields(fields);
  }

  /** A list in the place of this. */
  Given withItems(List<Given> others) {
    return new Given(tree, folder, List.copyOf(others), null);
  }

  /** A map in the place of this. */
  Given withFields(Map<String, Given> others) {
    return new Given(tree, folder, null, Collections.unmodifiableMap(others));
  }

  boolean isList() {
    return items != null;
  }

  boolean isMap() {
    return fields != null;
  }

  /** Whether it is a key with nothing after it, or null. */
  boolean isEmpty() {
    return !isList() && !isMap() && !tree.isPresent();
  }

  boolean isNone() {
    return isEmpty() || (!isList() && !isMap() && Key.NONE.equals(tree.toPlain()));
  }

  /** A list's items; anything else is a list of one. */
  List<Given> items() {
    return items == null ? List.of(this) : items;
  }

  /** The same, where an empty list would leave no run at all. */
  List<Given> axis() {
    if (items().isEmpty()) {
      throw error("an empty list leaves nothing to run");
    }
    return items();
  }

  /** A map's entries as written; anything else has none. */
  Map<String, Given> fields() {
    return fields == null ? Map.of() : fields;
  }

  /** One value, which is not blank. */
  String text() {
    String text = textOrEmpty();
    if (text.isEmpty()) {
      throw error("has no value");
    }
    return text;
  }

  /** One value, which may be blank if it is written as {@code ""}. */
  String textOrEmpty() {
    if (isList() || isMap()) {
      throw error("expected one value, not a " + (isList() ? "list" : "map"));
    }
    if (isEmpty()) {
      throw error("has no value");
    }
    try {
      return tree.text("").strip();
    } catch (InputException e) {
      throw placed(e);
    }
  }

  /** The files that this path, URI or glob names; at least one. */
  List<Source> sources() {
    return within(() -> folder.glob(text()));
  }

  /** This as one path, which need not exist. */
  Source source() {
    return within(() -> folder.resolve(text()));
  }

  /** An error that names the file, the line and the key, or else the flag. */
  InputException error(String cause) {
    return placed(tree.error(cause));
  }

  /** An error of the whole job, which no one line causes. */
  InputException errorOfAll(String cause) {
    return new InputException(tree.file().isEmpty() ? cause : tree.file() + ": " + cause);
  }

  private static InputException placed(InputException error) {
    return new InputException("" + error.getMessage(), new Placed());
  }

  /** Adds this place to any error of the work that has none yet. */
  <T> T within(Supplier<T> work) {
    try {
      return work.get();
    } catch (InputException e) {
      throw e.getCause() instanceof Placed ? e : error("" + e.getMessage());
    }
  }

  void check(Runnable work) {
    within(
        () -> {
          work.run();
          return this;
        });
  }
}
