package org.gpusweep.input.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.gpusweep.input.trace.Histories.read;
import static org.gpusweep.input.trace.Histories.times;
import static org.gpusweep.model.PodTimes.UNKNOWN;

import java.time.Instant;
import org.gpusweep.model.InputException;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Times as spreadsheets and databases write them. */
class DatesTest {
  private static final long MAY_3 = Instant.parse("2024-05-03T14:00:00Z").toEpochMilli();
  private static final long MAY_13 = Instant.parse("2024-05-13T09:05:00Z").toEpochMilli();

  private static Workload dated(String created, String deleted, String columns) {
    return read(
        "name\tnum_gpu\tcreation_time\tdeletion_time\na\t1\t"
            + created
            + "\t\nb\t1\t"
            + created
            + "\t"
            + deleted,
        columns);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      05/03/2024 14:00                | 05/13/2024 09:05
      03/05/2024 14:00:00             | 13/05/2024 09:05:00.000
      5/3/24 2:00 PM                  | 5/13/24 9:05 am
      5/3/2024, 2:00:00\u202fPM       | 5/13/2024, 9:05:00\u202fAM
      03-05-2024 14:00                | 13-05-2024 09:05
      03.05.2024 14:00                | 13.5.2024 9:05
      03.05.24 14:00                  | 13.05.24 09:05
      2024/05/03 14:00:00             | 2024/5/13 9:05
      03 May 2024 14:00:00            | 13 May 2024 09:05:00
      03-MAY-24 14:00                 | 13-May-24 09:05
      May 3, 2024 2:00 PM             | May 13, 2024, 9:05 AM
      Fri, 03 May 2024 16:00:00 +0200 | Mon, 13 May 2024 09:05:00 GMT
      2024-05-03T14:00:00Z            | 13/05/2024 09:05
      """)
  void aSpellingThatCanMeanOneThingInItsFileIsRead(String created, String deleted) {
    Workload workload = dated(created, deleted, "");

    assertThat(times(workload, "b")).isEqualTo(new PodTimes(MAY_3, UNKNOWN, MAY_13, UNKNOWN));
    assertThat(workload.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      03/05/2024 14:00 | 04/05/2024 10:00 | d/M/yyyy or M/d/yyyy | d/M/yyyy
      03/05/24 14:00   | 13/05/24 10:00   | d/M/yy or yy/M/d     | d/M/yy
      """)
  void anyOtherIsAnErrorWhoseSettingSettlesIt(
      String created, String deleted, String choices, String pattern) {
    String columns =
        "creation_time: creation_time as %s, deletion_time: deletion_time as %s"
            .formatted(pattern, pattern);

    assertThatThrownBy(() -> dated(created, deleted, ""))
        .hasMessage(
            "p:2: creation_time: '%s' is ambiguous: it may be %s; say which, as in columns: {%s}",
            created, choices, columns);
    assertThat(times(dated(created, deleted, columns), "b").creationMs()).isEqualTo(MAY_3);
  }

  @Test
  void aFileThatPutsBothDayAndMonthFirstIsRefused() {
    assertThatThrownBy(() -> dated("13/05/2024", "05/14/2024", ""))
        .hasMessage(
            "p:3: deletion_time: '05/14/2024' is not a date written as d/M/yyyy, as the file's other dates are");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      3/5/2024 14:00                | in dd/MM/yyyy HH:mm
      05/03/24 02:00 PM             | as %m/%d/%y %I:%M %p
      2024-05-03T14h00              | as %Y-%m-%dT%Hh%M
      20240503140000                | as yyyyMMddHHmmss
      Fri May 3 16:00:00 CEST 2024  | as EEE MMM d HH:mm:ss z yyyy
      1714744800000                 | in ms
      """)
  void aMappingMayNameAnyPattern(String cell, String how) {
    Workload workload = dated(cell, "", "creation_time: creation_time " + how);

    assertThat(times(workload, "a").creationMs()).isEqualTo(MAY_3);
    assertThat(workload.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"dd/MM/yyyy hh:mm", "dd/mm/yyyy", "DD/MM/YYYY", "yyyy/MM/dd"})
  void aPatternThatWouldLoseOrBendATimeIsRefused(String pattern) {
    assertThatThrownBy(
            () -> dated("03/05/2024 02:00", "", "creation_time: creation_time as " + pattern))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(pattern);
  }

  @ParameterizedTest
  @CsvSource({"000, ms", "000000, us", "000000000, ns"})
  void aCountSince1970TooLargeForSecondsIsReadByItsSizeWithAWarning(String zeros, String unit) {
    Workload workload = dated(MAY_3 / 1000 + zeros, MAY_13 / 1000 + zeros, "");

    assertThat(times(workload, "b")).isEqualTo(new PodTimes(MAY_3, UNKNOWN, MAY_13, UNKNOWN));
    assertThat(workload.warnings())
        .singleElement()
        .asString()
        .contains("is read in " + unit + " since 1970, as 2024-05-03T14:00:00Z");
    assertThatThrownBy(() -> dated(MAY_3 / 1000 + zeros, "5000", ""))
        .hasMessageContaining("does not count from 1970");
  }

  @Test
  void aSpreadsheetsDayNumbersGetAWarningWithTheirUnit() {
    String columns = "creation_time: creation_time in days, deletion_time: deletion_time in days";

    assertThat(dated("45415.5625", "45415.75", "").warnings())
        .singleElement()
        .asString()
        .endsWith("{" + columns + "}");
    PodTimes times = times(dated("45415.5625", "45415.75", columns), "b");
    assertThat(times.deletionMs() - times.creationMs()).isEqualTo(270 * 60_000);
  }

  @Test
  void aClockOfTwoPartsIsReadOnlyAsTheMappingSays() {
    String text = "name,num_gpu,duration,time_limit\na,1,1:30,UNLIMITED\n";

    assertThat(times(read(text, "duration: duration as hh:mm"), "a"))
        .isEqualTo(new PodTimes(UNKNOWN, UNKNOWN, UNKNOWN, 5_400_000));
    assertThat(times(read(text, "duration: duration as mm:ss"), "a").durationMs())
        .isEqualTo(90_000);
  }

  @Test
  void aPodWithOnlyAnEndRanSinceTheTraceBegan() {
    String header = "name,num_gpu,creation_time,deletion_time\n";

    assertThat(times(read(header + "old,1,,500\nnew,1,600,700\n", ""), "old"))
        .isEqualTo(new PodTimes(UNKNOWN, 0, 500_000, UNKNOWN));
    assertThat(
            times(read(header + "old,1,,2024-05-13 09:05\nnew,1,2024-05-03 14:00,\n", ""), "old"))
        .isEqualTo(new PodTimes(UNKNOWN, MAY_3, MAY_13, UNKNOWN));
  }
}
