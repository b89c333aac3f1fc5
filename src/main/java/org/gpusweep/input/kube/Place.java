package org.gpusweep.input.kube;

import org.gpusweep.input.text.Tree;
import org.gpusweep.model.InputException;

/** Where a field stands, for a fault that shows only once all objects are read. */
record Place(String file, int line, String field) {

  static Place of(Tree tree) {
    return new Place(tree.file(), tree.line(), tree.path());
  }

  InputException fault(String cause) {
    return InputException.at(file, line, field, cause);
  }

  @Override
  public String toString() {
    return file + ":" + line;
  }
}
