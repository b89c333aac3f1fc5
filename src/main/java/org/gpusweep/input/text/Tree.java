package org.gpusweep.input.text;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.jspecify.annotations.Nullable;

/**
 * A value in a YAML or JSON file, which knows where it stands. A scalar stays the text that was
 * written until it is asked for as a number or a flag, so {@code no} and {@code 010} are safe as
 * names. A missing key or a null gives a tree that is not {@link #isPresent}.
 */
public final class Tree {
  private static final int MAX_NUMBER_CHARS = 100;
  private static final int MAX_PATH_CHARS = 300;

  private final String file;
  private final int line;
  private final @Nullable Tree parent;
  private final @Nullable String key;
  private final int index;

  // At most one of these three is set, once, by whoever builds the tree.
  @Nullable String scalar;
  @Nullable Entries map;
  @Nullable List<Tree> list;

  /** A value under a key of its parent, or at an index of it if the key is null. */
  Tree(String file, int line, @Nullable Tree parent, @Nullable String key, int index) {
    this.file = file;
    this.line = line;
    this.parent = parent;
    this.key = key;
    this.index = index;
  }

  /** A tree of maps, collections, scalars and other trees held in memory. It has no lines. */
  public static Tree of(@Nullable Object value, String label) {
    return PlainValues.toTree(value, new Tree(label, 0, null, null, 0));
  }

  public String file() {
    return file;
  }

  /** From 1; that of the nearest parent for a missing value, and 0 in a tree made in memory. */
  public int line() {
    return line;
  }

  /** Such as {@code spec.containers[0].image}; empty at the top. */
  public String path() {
    if (parent == null) {
      return "";
    }
    String above = parent.path();
    return key == null ? above + "[" + index + "]" : above.isEmpty() ? key : above + "." + key;
  }

  /** The error {@code file:line: path: cause}. */
  public InputException error(String cause) {
    String path = path();
    if (path.length() > MAX_PATH_CHARS) {
      path = path.substring(0, MAX_PATH_CHARS) + "...";
    }
    String place = line > 0 ? file + ":" + line : file;
    return new InputException(
        Names.oneLine(place + ": " + (path.isEmpty() ? "" : path + ": ") + cause));
  }

  public boolean isPresent() {
    return scalar != null || map != null || list != null;
  }

  public boolean isMap() {
    return map != null;
  }

  public boolean isList() {
    return list != null;
  }

  public boolean isScalar() {
    return scalar != null;
  }

  /** Whether it is a mapping in which this key has a value other than null. */
  public boolean has(String name) {
    Tree child = map == null ? null : map.get(name);
    return child != null && child.isPresent();
  }

  /** The value of a key, which may be absent. A list or a scalar has no keys: that is an error. */
  public Tree get(String name) {
    if (map == null && isPresent()) {
      throw expected("a mapping");
    }
    Tree child = map == null ? null : map.get(name);
    return child != null ? child : new Tree(file, line, this, name, 0);
  }

  /** The value under a chain of keys. */
  public Tree at(String... names) {
    Tree tree = this;
    for (String name : names) {
      tree = tree.get(name);
    }
    return tree;
  }

  /** A mapping's entries in the order written; none if absent. */
  public Map<String, Tree> entries() {
    if (map == null && isPresent()) {
      throw expected("a mapping");
    }
    return map == null ? Map.of() : map;
  }

  /** A list's items; none if absent. */
  public List<Tree> items() {
    if (list == null && isPresent()) {
      throw expected("a list");
    }
    return list == null ? List.of() : Collections.unmodifiableList(list);
  }

  public String text() {
    return scalar("text");
  }

  public String text(String otherwise) {
    return isPresent() ? text() : otherwise;
  }

  /** A list of scalars; empty if absent. */
  public List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (Tree item : items()) {
      texts.add(item.text());
    }
    return Collections.unmodifiableList(texts);
  }

  /** A mapping of scalars, such as labels, in the order written. A null value is empty text. */
  public Map<String, String> textMap() {
    Map<String, String> texts = new LinkedHashMap<>();
    entries().forEach((name, value) -> texts.put(name, value.text("")));
    return Collections.unmodifiableMap(texts);
  }

  /** A whole number in decimal: {@code 010} is ten, and {@code 3.0} is three. */
  public long whole() {
    try {
      return decimal("a whole number").longValueExact();
    } catch (ArithmeticException e) {
      throw expected("a whole number");
    }
  }

  public long whole(long otherwise) {
    return isPresent() ? whole() : otherwise;
  }

  /** A finite number. */
  public double number() {
    double number = decimal("a number").doubleValue();
    if (!Double.isFinite(number)) {
      throw expected("a number");
    }
    return number;
  }

  public double number(double otherwise) {
    return isPresent() ? number() : otherwise;
  }

  /** True or false, also spelt yes or no and on or off. */
  public boolean flag() {
    return switch (scalar("true or false").toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "y" -> true;
      case "false", "no", "off", "n" -> false;
      default -> throw expected("true or false");
    };
  }

  public boolean flag(boolean otherwise) {
    return isPresent() ? flag() : otherwise;
  }

  /** Fresh maps, lists and strings; null if absent. */
  public @Nullable Object toPlain() {
    return PlainValues.toPlain(this);
  }

  private String scalar(String wanted) {
    if (scalar == null) {
      throw expected(wanted);
    }
    if (Text.isDamaged(scalar)) {
      throw error(Text.DAMAGED);
    }
    return scalar;
  }

  private BigDecimal decimal(String wanted) {
    String text = scalar(wanted).strip();
    try {
      if (text.length() <= MAX_NUMBER_CHARS) {
        return new BigDecimal(text);
      }
    } catch (NumberFormatException e) {
      throw expected(text.indexOf(',') >= 0 ? wanted + " without a comma" : wanted);
    }
    throw expected(wanted);
  }

  private InputException expected(String wanted) {
    if (!isPresent()) {
      return error("is missing; expected " + wanted);
    }
    String found = scalar != null ? Text.quote(scalar) : map != null ? "a mapping" : "a list";
    return error("expected " + wanted + ", found " + found);
  }

  @Override
  public String toString() {
    return String.valueOf(toPlain());
  }
}
