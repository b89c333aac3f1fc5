package org.gpusweep.input.text;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Opens Kubernetes lists, and works out the kind of each object. */
final class ObjectSink implements TreeBuilder.Sink {
  private static final String LIST = "List";

  private final Source source;
  private final BiConsumer<Tree, String> action;
  private final Relay relay = new Relay();
  private int documentIndex;
  private @Nullable Map<Integer, String> listKinds;

  ObjectSink(Source source, BiConsumer<Tree, String> action) {
    this.source = source;
    this.action = action;
  }

  @Override
  public boolean streams(Tree documentSoFar) {
    String kind = kindOf(documentSoFar);
    return kind.isEmpty() || kind.endsWith(LIST);
  }

  @Override
  public void item(Tree item, Tree documentSoFar) {
    String listKind = kindOf(documentSoFar);
    if (listKind.isEmpty() && documentSoFar.isMap() && item.isMap() && kindOf(item).isEmpty()) {
      listKind = listKinds().getOrDefault(documentIndex, "");
    }
    hand(item, listKind);
  }

  @Override
  public void document(Tree document) {
    hand(document, "");
    documentIndex++;
  }

  @Override
  public void reached(long size) {
    relay.reached(size);
  }

  /** A fault in an object comes before one in the text that follows it. */
  void read() {
    try {
      Documents.read(source, Limits.MAX_FILE_BYTES, this);
    } finally {
      relay.finish();
    }
  }

  private void hand(Tree object, String listKind) {
    String own = kindOf(object);
    String kind =
        own.isEmpty() && listKind.endsWith(LIST)
            ? listKind.substring(0, listKind.length() - LIST.length())
            : own;
    if (object.isList()) {
      object.items().forEach(item -> hand(item, ""));
    } else if (isList(object, kind)) {
      for (Tree item : object.get("items").items()) {
        hand(item, kind);
      }
    } else if (object.isPresent()) {
      relay.add(() -> action.accept(object, kind));
    }
  }

  private static boolean isList(Tree object, String kind) {
    if (!object.isMap() || !object.entries().containsKey("items")) {
      return false;
    }
    Tree items = object.get("items");
    return kind.equals(LIST)
        || ((kind.isEmpty() || kind.endsWith(LIST)) && (items.isList() || !items.isPresent()));
  }

  /**
   * The items of a typed list have no kind of their own, and with sorted keys the list's comes
   * after them. A pass ahead finds it, which keeps memory flat.
   */
  private Map<Integer, String> listKinds() {
    if (listKinds == null) {
      Map<Integer, String> kinds = new HashMap<>();
      Documents.read(
          source,
          Limits.MAX_FILE_BYTES,
          new TreeBuilder.Sink() {
            private int index;

            @Override
            public boolean streams(Tree documentSoFar) {
              return true;
            }

            @Override
            public void document(Tree document) {
              String kind = kindOf(document);
              if (kind.endsWith(LIST) && kind.length() <= Limits.MAX_NAME_CHARS) {
                kinds.put(index, kind.intern());
              }
              index++;
            }
          });
      listKinds = kinds;
    }
    return listKinds;
  }

  private static String kindOf(Tree object) {
    Tree kind = object.map == null ? null : object.map.get("kind");
    return kind == null || kind.scalar == null ? "" : kind.scalar;
  }
}
