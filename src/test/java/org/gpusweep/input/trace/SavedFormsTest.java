package org.gpusweep.input.trace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.gpusweep.input.text.Saved;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Pod;
import org.gpusweep.model.SideStream;
import org.gpusweep.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A trace as spreadsheets, pandas and people save it gives the clean file's pods. */
class SavedFormsTest {
  private static final String HEADER =
      "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,creation_time,deletion_time\n";
  private static final String CLEAN =
      HEADER
          + """
          pöd,12000,16384,1,1000,,0,1253749
          no,6000,12288,1,460,T4|V100,427.5,
          010,500,512,0,0,,1500,2750
          big,88000,327680,8,1000,A100,1600,9000
          """;

  private static List<Pod> read(Source source) {
    assertThat(Traces.isTrace(source)).isTrue();
    Workload workload = Traces.workload(source);
    assertThat(workload.warnings()).isEmpty();
    return workload.pods();
  }

  private static List<Pod> read(String text) {
    return read(Saved.text("pods.yaml", text));
  }

  private static String lines(UnaryOperator<String> change) {
    return CLEAN.lines().map(change).collect(joining("\n", "", "\n"));
  }

  private static String cells(String separator, UnaryOperator<String> change) {
    return lines(line -> Stream.of(line.split(",", -1)).map(change).collect(joining(separator)));
  }

  private static String numbers(String text, String separator, String pattern, Locale locale) {
    DecimalFormat format = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(locale));
    StringBuilder saved = new StringBuilder(HEADER.replace(",", separator));
    for (String line : text.lines().skip(1).toList()) {
      String[] cells = line.split(",", -1);
      for (int i = 1; i < cells.length; i++) {
        if (cells[i].matches("[0-9.]+")) {
          cells[i] = format.format(Double.parseDouble(cells[i]));
          cells[i] = cells[i].contains(separator) ? '"' + cells[i] + '"' : cells[i];
        }
      }
      saved.append(String.join(separator, cells)).append('\n');
    }
    return saved.toString();
  }

  private static String reversed(String line) {
    List<String> cells = new ArrayList<>(List.of(line.split(",", -1)));
    Collections.reverse(cells);
    return String.join(",", cells);
  }

  static Stream<Arguments> forms() {
    return Stream.of(
        arguments("semicolons", cells(";", cell -> cell)),
        arguments("tabs", cells("\t", cell -> cell)),
        arguments("tabs and spaces", cells("\t", cell -> " " + cell + " ")),
        arguments("quotes", cells(",", cell -> '"' + cell + '"')),
        arguments("spaces around quotes", cells(",", cell -> "  \" " + cell + "\" ")),
        arguments("no-break spaces", cells(",", cell -> cell + "\u00a0")),
        arguments("header case", CLEAN.replace(HEADER, HEADER.toUpperCase(Locale.ROOT))),
        arguments("header with spaces", CLEAN.replace(HEADER, HEADER.replace('_', ' '))),
        arguments("numpy's header", "# " + CLEAN),
        arguments("a comment that lists the columns", "# " + HEADER + CLEAN),
        arguments("reordered columns", lines(SavedFormsTest::reversed)),
        arguments(
            "an unnamed index",
            "," + HEADER + CLEAN.substring(HEADER.length()).replaceAll("(?m)^", "7,")),
        arguments("trailing separators", lines(line -> line + ",,")),
        arguments("blank rows", "\n\n" + lines(line -> line + "\n\n  \n,,,,,,,")),
        arguments("comments", lines(line -> line + "\n# a note")),
        arguments("a title", "Pods: \"May, 2024\nname, by model,,,\n,,,,\n" + CLEAN),
        arguments("Excel's separator line", "sep=;\n" + cells(";", cell -> cell)),
        arguments("joined files", CLEAN.replace("010,", HEADER + "010,")),
        arguments("missing values", cells(",", cell -> cell.isEmpty() ? "NaN" : cell)),
        arguments("pandas' floats", numbers(CLEAN, ",", "0.0", Locale.US)),
        arguments("three decimals", numbers(CLEAN, ",", "0.000", Locale.US)),
        arguments("exponents", numbers(CLEAN, ",", "0.0######E00", Locale.US)),
        arguments("decimal commas", numbers(CLEAN, ";", "0.000", Locale.GERMANY)),
        arguments("US thousands", numbers(CLEAN, ",", "#,##0.#", Locale.US)),
        arguments("German thousands", numbers(CLEAN, ";", "#,##0.#", Locale.GERMANY)),
        arguments("French thousands", numbers(CLEAN, ";", "#,##0.00", Locale.FRANCE)),
        arguments(
            "Swiss thousands", numbers(CLEAN, ";", "#,##0.#", Locale.forLanguageTag("de-CH"))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("forms")
  void aFormGivesTheCleanFilesPods(String form, String text) {
    assertThat(read(text)).as(form).hasSize(4).isEqualTo(read(CLEAN));
  }

  @Test
  void extraColumnsGiveTheCleanFilesPodsAndOneWarning() {
    String text = lines(line -> "x," + line + ",\"a, \"\"b\"\"\nc\"");
    Workload workload = Traces.workload(Saved.text("p", text));

    assertThat(workload.pods()).isEqualTo(read(CLEAN));
    assertThat(workload.warnings())
        .containsExactly(
            "p:1: columns 'x', 'a,__b__c' are not read; to read one, write columns: {OURS: x}");
  }

  @Test
  void everyEncodingGivesTheCleanFilesPods() {
    Saved.encodings(CLEAN)
        .forEach(
            (form, bytes) ->
                assertThat(read(Source.ofBytes("x", bytes))).as(form).isEqualTo(read(CLEAN)));
  }

  @Test
  void thousandsAreRecognisedWhereAFractionWouldMakeNoSense() {
    String clean = HEADER + "a,12000,16384,1,1000,,,\n";
    assertThat(read(numbers(clean, ";", "#,##0", Locale.GERMANY))).isEqualTo(read(clean));
    assertThat(read(numbers(clean, "\t", "#,##0", Locale.US))).isEqualTo(read(clean));
  }

  @Test
  void aNumberThatTheFileDoesNotSettleIsNamed() {
    String semicolons = HEADER.replace(',', ';');
    assertThatThrownBy(() -> read(semicolons + "a;12000;16384;0;0;;1,500;\n"))
        .hasMessageStartingWith("pods.yaml:2: creation_time: '1,500' is ambiguous");
    assertThatThrownBy(() -> read(semicolons + "a;12000;16384;0;0;;;\nb;12.000;16384;0;0;;;\n"))
        .hasMessageStartingWith("pods.yaml:3: cpu_milli: '12.000' is ambiguous");
    assertThatThrownBy(() -> read(semicolons + "a;333.333;16384;0;0;;;\n"))
        .hasMessageStartingWith("pods.yaml:2: cpu_milli: '333.333' is ambiguous");
    assertThatThrownBy(() -> read(semicolons + "a;1;1,5;0;0;;2.5;\nb;1;1.024;0;0;;;\n"))
        .hasMessageStartingWith("pods.yaml:3: memory_mib: '1.024' is ambiguous");
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 4000})
  void threeDecimalsOfMemoryAreNeverTakenForThousands(int cpu) {
    String text = HEADER;
    for (String memory : List.of("953.674", "512", "476.837")) {
      text += "p" + memory + "," + cpu + "," + memory + ",1,500,,,\n";
    }

    assertThat(read(text).stream().map(pod -> pod.shape().memoryBytes()))
        .containsExactly(499_999_834L, 512L << 20, 999_999_668L);
    String tabs = text.replace(',', '\t');
    for (String other : List.of(tabs, tabs.replace('\t', ';'), tabs.replace('.', ','))) {
      assertThatThrownBy(() -> read(other))
          .hasMessageMatching("pods.yaml:2: memory_mib: '953.674' is ambiguous.*");
    }
  }

  @Test
  void aReadingThatRestsOnCustomAloneIsAWarning() {
    Workload points =
        Traces.workload(Saved.text("p", HEADER + "a,500,1,0,0,,,\nb,12.000,1,0,0,,,\n"));
    Workload commas = Traces.workload(Saved.text("p", HEADER + "a,4000,\"16,384\",0,0,,,\n"));

    assertThat(points.pods().get(1).shape().cpuMilli()).isEqualTo(12);
    assertThat(points.warnings())
        .singleElement()
        .asString()
        .startsWith("p:3: cpu_milli: '12.000' is read as 12,");
    assertThat(commas.warnings())
        .singleElement()
        .asString()
        .startsWith("p:2: memory_mib: '16,384' is read as 16384,");
    assertThatThrownBy(() -> read(HEADER + "a,12.000,\"1,5\",0,0,,,\n"))
        .hasMessageContaining("'12.000' is ambiguous");
  }

  @Test
  void noNumberFormatIsMisread() {
    List<Locale> locales = List.of(Locale.US, Locale.GERMANY, Locale.FRANCE);
    List<String> patterns = List.of("0.###", "0.000", "#,##0.###", "#,##0.000");
    int readRight = 0;
    for (int seed = 0; seed < 1500; seed++) {
      Random random = SideStream.of(seed, "test");
      StringBuilder clean = new StringBuilder(HEADER);
      for (int pod = random.nextInt(3); pod >= 0; pod--) {
        long cpu = 250L << random.nextInt(8);
        long memory = (random.nextBoolean() ? 125L : 128L) << random.nextInt(10);
        double time =
            random.nextInt(1 << (1 + random.nextInt(22))) / (random.nextBoolean() ? 8.0 : 1);
        clean.append(
            "p%d,%d,%d,1,%d,,%s,\n".formatted(pod, cpu, memory, 500 << random.nextInt(2), time));
      }
      Locale locale = locales.get(random.nextInt(locales.size()));
      String separator = locale.equals(Locale.US) && random.nextBoolean() ? "," : ";";
      String text = numbers(clean.toString(), separator, patterns.get(random.nextInt(4)), locale);
      try {
        Workload workload = Traces.workload(Saved.text("pods.csv", text));
        assertThat(workload.pods()).as(text).isEqualTo(read(clean.toString()));
        readRight += workload.warnings().isEmpty() ? 1 : 0;
      } catch (InputException e) {
        assertThat(e).as(text).hasMessageContaining("is ambiguous");
      }
    }
    // Files of one to three rows often hold too little to settle a number.
    assertThat(readRight).isGreaterThan(1500 * 3 / 4);
  }
}
