package org.gpusweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.gpusweep.cli.SqlOutput.Format;
import org.junit.jupiter.api.Test;

class SqlOutputTest {
  private static String print(Format format, int rows) {
    StringWriter text = new StringWriter();
    SqlOutput output = new SqlOutput(format, new PrintWriter(text));
    output.columns(List.of("pod", "x", "x", "none", "list"));
    for (int row = 0; row < rows; row++) {
      output.row(Arrays.asList("@a\"b", -95.123456789, 5919410.4, null, List.of(1L, 2L)));
    }
    return output.finish() ? text.toString() : "cut short";
  }

  @Test
  void jsonIsAnArrayOfObjectsWithEveryDigitAndEveryColumn() {
    assertThat(print(Format.JSON, 1))
        .isEqualTo(
            """
            [
            {"pod":"@a\\"b","x":-95.123456789,"x_2":5919410.4,"none":null,"list":[1,2]}
            ]
            """);
    assertThat(print(Format.JSON, 0)).isEqualTo("[]\n");
  }

  @Test
  void csvKeepsAFormulaAsTextAndANegativeNumberAsANumber() {
    assertThat(print(Format.CSV, 1))
        .isEqualTo("pod,x,x_2,none,list\n\"'@a\"\"b\",-95.123456789,5919410.4,,\"[1,2]\"\n");
  }

  @Test
  void aTableRoundsForReadingAndSaysWhenItLeavesRowsOut() {
    assertThat(print(Format.TABLE, 1)).containsPattern("-95.1235 +5919410 +\\[1,2]");
    assertThat(print(Format.TABLE, SqlOutput.MAX_TABLE_ROWS + 1)).isEqualTo("cut short");
  }
}
