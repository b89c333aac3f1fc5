package org.gpusweep.input.text;

import java.util.List;

/** Rows of text under named columns, read one at a time, whatever the form of the file. */
public interface Sheet extends AutoCloseable {
  /** The names, as {@link CsvHeader#normalise} spells them. */
  List<String> columns();

  /** Moves to the next row; false at the end. */
  boolean next();

  /** A cell without the spaces around it; empty for column -1 and past the end of the row. */
  String cell(int column);

  /** The file that holds the row, as messages call it. */
  String file();

  /** The line on which the row starts, or its number in a file without lines. */
  int line();

  /** What stands between cells, which hints at the decimal mark. */
  default char separator() {
    return ',';
  }

  /** What the user should know of the rows so far. */
  default List<String> warnings() {
    return List.of();
  }

  @Override
  void close();
}
