package org.gpusweep.input.text;

import java.io.IOException;
import org.gpusweep.model.InputException;

/** The text is not in the format being tried, though it may be in another. */
final class Syntax extends IOException {
  private static final long serialVersionUID = 1;

  final InputException fault;

  Syntax(InputException fault) {
    super(fault);
    this.fault = fault;
  }
}
