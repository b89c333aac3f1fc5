package org.gpusweep.input.text;

import java.io.IOException;
import java.io.Reader;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/** YAML through SnakeYAML's event parser, which guesses no types and builds no objects. */
final class YamlTokens extends Tokens {
  private static final String STANDARD_TAG = "tag:yaml.org,2002:";

  private final String file;
  private final YamlInput input;
  private final Parser parser;

  YamlTokens(String file, Reader reader) {
    this.file = file;
    input = new YamlInput(file, reader);
    parser = new ParserImpl(input, new LoaderOptions());
  }

  @Override
  Token next() throws IOException {
    while (true) {
      Event event = event();
      line = event.getStartMark().getLine() + 1;
      anchor = event instanceof NodeEvent node ? node.getAnchor() : null;
      switch (event.getEventId()) {
        case Scalar -> {
          return scalar((ScalarEvent) event);
        }
        case MappingStart, SequenceStart -> {
          checkTag(((CollectionStartEvent) event).getTag());
          return event.is(Event.ID.MappingStart) ? Token.MAP : Token.LIST;
        }
        case MappingEnd, SequenceEnd -> {
          return Token.CLOSE;
        }
        case Alias -> {
          text = String.valueOf(anchor);
          anchor = null;
          return Token.ALIAS;
        }
        case DocumentStart -> {
          return Token.DOCUMENT;
        }
        case StreamEnd -> {
          return Token.END;
        }
        default -> {}
      }
    }
  }

  private Token scalar(ScalarEvent event) {
    String tag = event.getTag();
    checkTag(tag);
    text = event.getValue();
    quoted = !event.isPlain() || (tag != null && (tag.equals("!") || tag.endsWith(":str")));
    boolean isNull =
        text.length() <= 4
            && (text.isEmpty()
                || text.equals("null")
                || text.equals("~")
                || text.equals("Null")
                || text.equals("NULL"));
    return isNull && !quoted ? Token.NULL : Token.SCALAR;
  }

  /** A tag such as {@code !include} asks for something that would not happen. */
  private void checkTag(@Nullable String tag) {
    if (tag != null && !tag.equals("!") && !tag.startsWith(STANDARD_TAG)) {
      throw InputException.at(
          file,
          line,
          "the YAML tag " + Text.quote(tag) + " is not supported; quote it if it is text");
    }
  }

  private Event event() throws IOException {
    try {
      return parser.getEvent();
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      Mark start = e.getContextMark();
      int at = mark == null ? input.getLine() : mark.getLine();
      String context =
          start == null || start.getLine() == at
              ? ""
              : " (" + e.getContext() + " from line " + (start.getLine() + 1) + ")";
      boolean isName = String.valueOf(e.getContext()).matches(".* an (alias|anchor)");
      String remedy = isName ? "; if text starts with * or &, quote it" : "";
      throw syntax(at + 1, e.getProblem() + context + remedy);
    } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      // The scanner lets the JDK's own exceptions out for an escape that names no character.
      throw syntax(input.getLine() + 1, String.valueOf(e.getMessage()));
    }
  }

  private InputException syntax(int at, String problem) {
    String cause = problem.contains("(TAB)") ? "a tab is used to indent; use spaces" : problem;
    return InputException.at(file, at, "not valid YAML: " + Names.oneLine(cause) + hint);
  }
}
