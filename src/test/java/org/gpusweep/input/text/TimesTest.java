package org.gpusweep.input.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2024-05-31                      | 2024-05-31T00:00:00Z
      1969-12-31T23:58:57Z            | 1969-12-31T23:58:57Z
      2024-05-31 9:05                 | 2024-05-31T09:05:00Z
      2024-05-31t14:00:00,9996z       | 2024-05-31T14:00:01Z
      2024-05-31T14:00:00.25+0530     | 2024-05-31T08:30:00.250Z
      2024-05-31 14:00:00 -07:00      | 2024-05-31T21:00:00Z
      2024-05-31 14:00:00 +0200 UTC   | 2024-05-31T12:00:00Z
      2024-05-31 14:00 GMT            | 2024-05-31T14:00:00Z
      20240531T1400                   | 2024-05-31T14:00:00Z
      """)
  void aTimeIsReadWithItsOffset(String text, Instant expected) {
    assertThat(Times.parseMs(text)).hasValue(expected.toEpochMilli());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-02-30",
        "2024-02-30T00:00:00Z",
        "2024-05-31T23:59:60Z",
        "2024-05-31T0x:00:00Z",
        "2024-05-31 25:00",
        "2024-05-31 14",
        "2024-05-31 14:00 CET",
        "2024-05-31 14:00 GMT+2",
        "2024-05-31 14:00.5",
        "2024-05-31.5"
      })
  void whatIsNoSuchTimeGivesNothing(String text) {
    assertThat(Times.parseMs(text)).isEmpty();
  }
}
