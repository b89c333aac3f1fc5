package org.gpusweep.input.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Tokens.Token;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** Builds trees from tokens: resolves aliases and merge keys, and holds the limits. */
final class TreeBuilder {
  /** Receives what is read, in the order of the file. */
  interface Sink {
    /** Whether to hand over one by one the items of this top-level list or {@code items} key. */
    default boolean streams(Tree documentSoFar) {
      return false;
    }

    default void item(Tree item, Tree documentSoFar) {}

    /** Whether it keeps the documents, which then count together as one object. */
    default boolean keepsDocuments() {
      return false;
    }

    /** Hears after each item and document the characters so far, plus the values of aliases. */
    default void reached(long size) {}

    /** A document, perhaps empty, without the items that were handed over. */
    void document(Tree document);
  }

  /** A file's aliases may stand for this many values, and some more for each value written. */
  private static final long FREE_ALIAS_VALUES = 10L * Limits.MAX_OBJECT_VALUES;

  private static final int ALIAS_VALUES_PER_WRITTEN = 200;

  private record Anchor(Tree tree, long values, int height) {}

  private final String file;
  private final TextReader text;
  private final Tokens tokens;
  private final Sink sink;
  private final Map<String, Anchor> anchors = new HashMap<>();

  private int objects;
  private long written;
  private long aliased;
  private long chars;

  /** In the current document or item, with aliases expanded. */
  private long values;

  private int deepest;

  /** What earlier items of this document left behind: an anchor keeps its whole item alive. */
  private long keptValues;

  private long keptChars;
  private int anchorsDefined;

  TreeBuilder(String file, TextReader text, Tokens tokens, Sink sink) {
    this.file = file;
    this.text = text;
    this.tokens = tokens;
    this.sink = sink;
  }

  void read() throws IOException {
    startObject();
    for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
      if (token == Token.DOCUMENT) {
        anchors.clear();
        keptValues = 0;
        keptChars = 0;
        continue;
      }
      countObject();
      Tree document = new Tree(file, tokens.line, null, null, 0);
      if (token == Token.LIST && sink.streams(document)) {
        streamItems(document, 1);
      } else {
        document = value(token, document, 0);
      }
      sink.document(document);
      sink.reached(text.position() + aliased);
      if (!sink.keepsDocuments()) {
        startObject();
      }
    }
  }

  private void startObject() {
    values = 0;
    text.startPart(tokens.line, Limits.MAX_OBJECT_CHARS, "characters in one object");
  }

  private void countObject() {
    if (++objects > Limits.MAX_OBJECTS) {
      throw fault(Limits.exceeded(Limits.MAX_OBJECTS, "documents and items"));
    }
  }

  private void streamItems(Tree document, int depth) throws IOException {
    long documentValues = values;
    for (Token token = tokens.next(); token != Token.CLOSE; token = tokens.next()) {
      countObject();
      startObject();
      long writtenBefore = written;
      long charsBefore = chars;
      int anchorsBefore = anchorsDefined;
      Tree item = value(token, new Tree(file, tokens.line, null, null, 0), depth);
      if (anchorsDefined != anchorsBefore) {
        keptValues += written - writtenBefore;
        keptChars += chars - charsBefore;
        if (keptValues > Limits.MAX_OBJECT_VALUES || keptChars > Limits.MAX_OBJECT_CHARS) {
          throw fault("the items that define anchors are together above the limit for one object");
        }
      }
      sink.item(item, document);
      sink.reached(text.position() + aliased);
    }
    values = documentValues;
  }

  /** Fills the tree with the value that starts at this token, or gives an alias's tree instead. */
  private Tree value(Token token, Tree tree, int depth) throws IOException {
    if (token == Token.ALIAS) {
      return alias(depth);
    }
    String anchor = tokens.anchor;
    long valuesBefore = values;
    int deepestBefore = deepest;
    deepest = depth;
    written++;
    grow(1, depth);
    switch (token) {
      case SCALAR -> {
        tree.scalar = tokens.text;
        chars += tokens.text.length();
      }
      case MAP -> readMap(tree, depth + 1);
      case LIST -> readList(tree, depth + 1);
      case NULL -> {}
      default -> throw fault("a value is missing");
    }
    if (anchor != null) {
      anchors.put(anchor, new Anchor(tree, values - valuesBefore, deepest - depth));
      anchorsDefined++;
    }
    deepest = Math.max(deepest, deepestBefore);
    return tree;
  }

  private Tree alias(int depth) {
    Anchor anchor = anchors.get(tokens.text);
    if (anchor == null) {
      throw fault(
          "the alias "
              + Text.quote("*" + tokens.text)
              + " has no complete anchor before it; quote it if it is text");
    }
    aliased += anchor.values();
    written++;
    if (aliased > FREE_ALIAS_VALUES + ALIAS_VALUES_PER_WRITTEN * written) {
      throw fault("aliases expand the file " + Limits.exceeded(ALIAS_VALUES_PER_WRITTEN, "times"));
    }
    grow(anchor.values(), depth + anchor.height());
    return anchor.tree();
  }

  private void grow(long moreValues, int depth) {
    values += moreValues;
    deepest = Math.max(deepest, depth);
    if (values > Limits.MAX_OBJECT_VALUES) {
      throw fault(Limits.exceeded(Limits.MAX_OBJECT_VALUES, "values in one object, with aliases"));
    }
    if (depth > Limits.MAX_DEPTH) {
      throw fault(Limits.exceeded(Limits.MAX_DEPTH, "levels of nesting"));
    }
  }

  private void readList(Tree tree, int depth) throws IOException {
    List<Tree> list = new ArrayList<>();
    tree.list = list;
    for (Token token = tokens.next(); token != Token.CLOSE; token = tokens.next()) {
      list.add(value(token, new Tree(file, tokens.line, tree, null, list.size()), depth));
    }
  }

  private void readMap(Tree tree, int depth) throws IOException {
    Entries map = new Entries();
    tree.map = map;
    List<Tree> merged = null;
    for (Token token = tokens.next(); token != Token.CLOSE; token = tokens.next()) {
      int line = tokens.line;
      boolean isMerge = token == Token.SCALAR && !tokens.quoted && tokens.text.equals("<<");
      String key = key(token, depth);
      Tree child = new Tree(file, line, tree, key, 0);
      Token first = tokens.next();
      Tree earlier = map.get(key);
      if (earlier != null) {
        throw child.error("duplicate key, first on line " + earlier.line());
      }
      if (isMerge) {
        merged = merged == null ? new ArrayList<>() : merged;
        Tree from = value(first, child, depth);
        merged.addAll(from.isList() ? from.items() : List.of(from));
      } else if (depth == 1 && first == Token.LIST && key.equals("items") && sink.streams(tree)) {
        child.list = List.of();
        map.add(key, child);
        streamItems(tree, depth + 1);
      } else {
        map.add(key, value(first, child, depth));
      }
    }
    merge(merged, map);
  }

  /** A mapping's own keys win, and then those of the earliest mapping merged. */
  private static void merge(@Nullable List<Tree> merged, Entries into) {
    if (merged != null) {
      for (Tree from : merged) {
        if (from.map == null) {
          throw from.error("only mappings can be merged with '<<'");
        }
        from.map.forEach(
            (key, value) -> {
              if (!into.containsKey(key)) {
                into.add(key, value);
              }
            });
      }
    }
  }

  private String key(Token token, int depth) throws IOException {
    if (token == Token.MAP || token == Token.LIST) {
      throw fault("a key must be text; is this a template with {{ }} that was not rendered?");
    }
    if (!tokens.quoted && tokens.text.startsWith(Text.NO_BREAK_SPACE)) {
      throw fault("no-break spaces are used to indent; use plain spaces");
    }
    if (token != Token.ALIAS && tokens.anchor == null) {
      chars += tokens.text.length();
      return tokens.text;
    }
    Tree key = value(token, new Tree(file, tokens.line, null, null, 0), depth);
    return key.text("");
  }

  private InputException fault(String cause) {
    return InputException.at(file, tokens.line, cause);
  }
}
