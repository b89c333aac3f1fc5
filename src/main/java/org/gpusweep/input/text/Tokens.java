package org.gpusweep.input.text;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What YAML and JSON have in common, one token at a time. The fields describe the last token. */
abstract class Tokens {
  enum Token {
    MAP,
    LIST,
    /** The end of a mapping or list. */
    CLOSE,
    /** A value or a key. */
    SCALAR,
    NULL,
    ALIAS,
    /** The start of a document, which forgets all anchors. */
    DOCUMENT,
    END
  }

  int line = 1;

  /** A scalar or null as written, or the name in an alias. */
  String text = "";

  boolean quoted;
  @Nullable String anchor;

  /** What to add to the message of a syntax error. */
  String hint = "";

  abstract Token next() throws IOException;
}
