package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Reads YAML or JSON, told apart by their first characters, into {@link Tree}s. */
public final class Documents {
  private static final int SNIFFED_CHARS = 1 << 16;

  /** A quoted key or a comment of JSON's, after any opening brackets. All else is YAML. */
  private static final Pattern JSON_START = Pattern.compile("[\\s\\[]*+(?:/[/*]|\\{\\s*+[\"/])");

  private Documents() {}

  /** The one document of a file; not {@link Tree#isPresent} if it holds only comments. */
  public static Tree one(Source source) {
    List<Tree> documents = all(source);
    if (documents.size() > 1) {
      throw documents.get(1).error("a second document starts here, but only one is expected");
    }
    return documents.isEmpty() ? new Tree(source.label(), 1, null, null, 0) : documents.get(0);
  }

  /** One document of YAML, such as the value of a flag. */
  public static Tree parse(String text, String label) {
    // The marker makes it YAML even if its first key is quoted.
    String marked = JSON_START.matcher(text).lookingAt() ? "--- " + text : text;
    return one(Source.ofBytes(label, marked.getBytes(UTF_8)));
  }

  /** The documents of a small file, other than empty ones. Together they count as one object. */
  public static List<Tree> all(Source source) {
    List<Tree> documents = new ArrayList<>();
    read(
        source,
        Limits.MAX_OBJECT_CHARS,
        new TreeBuilder.Sink() {
          @Override
          public boolean keepsDocuments() {
            return true;
          }

          @Override
          public void document(Tree document) {
            if (document.isPresent()) {
              documents.add(document);
            }
          }
        });
    return documents;
  }

  /**
   * Hands over each document, or each item of one that is a list or a Kubernetes {@code List}, and
   * keeps none. Empty ones are left out; the others need not be mappings. The calls come one after
   * another, but not all on the caller's thread.
   *
   * @param action takes the object and its kind: its own {@code kind}, else {@code Pod} for an item
   *     of a {@code PodList}, else empty
   */
  public static void forEachObject(Source source, BiConsumer<Tree, String> action) {
    new ObjectSink(source, action).read();
  }

  static void read(Source source, long maxBytes, TreeBuilder.Sink sink) {
    String file = source.label();
    try {
      Text.checkSize(source, maxBytes);
      String head = Text.head(source, SNIFFED_CHARS);
      try (TextReader text = Text.open(source)) {
        Tokens tokens =
            JSON_START.matcher(head).lookingAt()
                ? new JsonTokens(file, text)
                : new YamlTokens(file, text);
        if (head.contains(":" + Text.NO_BREAK_SPACE) || head.contains("\n" + Text.NO_BREAK_SPACE)) {
          tokens.hint = "; the file holds no-break spaces, where plain ones are needed";
        }
        new TreeBuilder(file, text, tokens, sink).read();
      }
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }
}
