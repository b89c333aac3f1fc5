package org.gpusweep.input.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.base.ParserBase;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.Reader;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Names;

/** JSON through Jackson's streaming parser. Several values in a row are several documents. */
final class JsonTokens extends Tokens {
  private final String file;
  private final ParserBase parser;

  JsonTokens(String file, Reader reader) throws IOException {
    this.file = file;
    StreamReadConstraints limits =
        StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
    parser =
        (ParserBase)
            JsonFactory.builder()
                .streamReadConstraints(limits)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build()
                .createParser(reader);
  }

  @Override
  Token next() throws IOException {
    try {
      JsonToken token = parser.nextToken();
      if (token == null) {
        return Token.END;
      }
      if (token.isStructEnd()) {
        return Token.CLOSE;
      }
      // At a key, the parser's own count is already that of the value.
      line =
          token == JsonToken.FIELD_NAME
              ? parser.currentTokenLocation().getLineNr()
              : parser.getTokenLineNr();
      if (token.isStructStart()) {
        return token == JsonToken.START_OBJECT ? Token.MAP : Token.LIST;
      }
      text = parser.getText();
      quoted = token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME;
      return token == JsonToken.VALUE_NULL ? Token.NULL : Token.SCALAR;
    } catch (JsonProcessingException e) {
      String message = String.valueOf(e.getOriginalMessage());
      String cause =
          e instanceof JsonEOFException || message.contains("end-of-input")
              ? "the file ends too early; was it cut short?"
              : Names.oneLine(message.replaceFirst("(?s) \\((for |start marker|\\d+, from).*", ""))
                  + "; if it is YAML, start the file with a line of ---";
      throw InputException.at(
          file, parser.currentLocation().getLineNr(), "not valid JSON: " + cause + hint);
    }
  }
}
