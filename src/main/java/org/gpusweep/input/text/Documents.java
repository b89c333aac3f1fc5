package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** Reads YAML or JSON, told apart by content, into {@link Tree}s. */
public final class Documents {
  private static final int SNIFFED_CHARS = 1 << 16;
  private static final Pattern JSON_START = Pattern.compile("(?:\\s++|//.*+){0,200}+[{\\[]");

  private Documents() {}

  /** The one document of a file; not {@link Tree#isPresent} if it holds only comments. */
  public static Tree one(Source source) {
    List<Tree> documents = all(source);
    if (documents.size() > 1) {
      throw documents.get(1).error("a second document starts here, but only one is expected");
    }
    return documents.isEmpty() ? new Tree(source.label(), 1, null, null, 0) : documents.get(0);
  }

  /** One document given as text, such as the value of a flag. */
  public static Tree parse(String text, String label) {
    return one(Source.ofBytes(label, text.getBytes(UTF_8)));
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
   * keeps none. Empty ones are left out; the others need not be mappings.
   *
   * @param action takes the object and its kind: its own {@code kind}, else {@code Pod} for an item
   *     of a {@code PodList}, else empty
   */
  public static void forEachObject(Source source, BiConsumer<Tree, String> action) {
    read(source, Limits.MAX_FILE_BYTES, new ObjectSink(source, action));
  }

  static void read(Source source, long maxBytes, TreeBuilder.Sink sink) {
    String file = source.label();
    InputException asJson = null;
    try {
      Text.checkSize(source, maxBytes);
      String head = Text.head(source, SNIFFED_CHARS);
      boolean json = JSON_START.matcher(head).lookingAt();
      if (json) {
        asJson = jsonFault(file, head);
        json = asJson == null;
      }
      try (TextReader text = Text.open(source)) {
        Tokens tokens = json ? new JsonTokens(file, text) : new YamlTokens(file, text);
        new TreeBuilder(file, text, tokens, sink).read();
      } catch (Syntax e) {
        if (head.contains(":" + Text.NO_BREAK_SPACE) || head.contains("\n" + Text.NO_BREAK_SPACE)) {
          String hint = "; the file holds no-break spaces, where plain ones are needed";
          throw new InputException(e.fault.getMessage() + hint, e);
        }
        // What opens with a quoted key and is neither was meant as JSON.
        throw asJson != null && head.matches("(?s)[\\s\\[]*+\\{\\s*+\".*") ? asJson : e.fault;
      }
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  /** Why the start of a file is not JSON, in which case it may be YAML's flow style. */
  private static @Nullable InputException jsonFault(String file, String head) throws IOException {
    // Where the head cuts the file, it can break the last token: reading that far is success.
    boolean[] exhausted = {false};
    StringReader reader =
        new StringReader(head) {
          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            exhausted[0] |= count < 0;
            return count;
          }
        };
    try {
      Tokens tokens = new JsonTokens(file, reader);
      Tokens.Token token;
      do {
        token = tokens.next();
      } while (token != Tokens.Token.END);
      return null;
    } catch (Syntax e) {
      return exhausted[0] && head.length() == SNIFFED_CHARS ? null : e.fault;
    }
  }
}
