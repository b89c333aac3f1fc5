package org.gpusweep.engine.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.gpusweep.engine.core.Draws;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "65 | 65s",
        "1.5m | 90s",
        "1d | 86400s",
        "250ms | 0.25s",
        "1e3 | 1000s",
        "0 | 0s",
        "uniform( 1m, 2m ) | uniform(60s 120s)",
        "samples(1 2 2) | samples(1s 2s 2s)"
      })
  void equalTimesAreWrittenBackAlike(String text, String canonical) {
    assertThat(Time.parse(text)).hasToString(canonical).isEqualTo(Time.parse(canonical));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-5 | cannot be negative",
        "soon | is not a time",
        "1e30 | above the limit",
        "0.1ms | below the clock",
        "uniform(5 1) | the least and then the most",
        "exponential() | is not a time",
        "lognormal(0 1) | above 0",
        "normal(1 2) | is not one of"
      })
  void badTextIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> Time.parse(text)).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"exponential(60)", "uniform(10 100)", "lognormal(30 200)", "samples(5 20 90)"})
  void drawsHaveTheMeanThatTheLoadIsWorkedOutFrom(String text) {
    Time time = Time.parse(text);
    long[] ms = draws(time);
    for (double capMs : new double[] {8000, 50_000, Double.MAX_VALUE}) {
      double mean =
          Arrays.stream(ms).mapToDouble(value -> Math.min(value, capMs)).average().orElseThrow();
      assertThat(time.meanUpTo(capMs)).isCloseTo(mean, withinPercentage(2));
    }
  }

  @Test
  void aLognormalHasItsMedianAndIts95thPercentile() {
    long[] ms = draws(Time.parse("lognormal(30 200)"));
    assertThat(ms[ms.length / 2]).isCloseTo(30_000, withinPercentage(2));
    assertThat(ms[ms.length * 95 / 100]).isCloseTo(200_000, withinPercentage(3));
  }

  private static long[] draws(Time time) {
    Draws draws = new Draws(1);
    return IntStream.range(0, 100_000)
        .mapToLong(pod -> time.draw(draws.duration(pod)))
        .sorted()
        .toArray();
  }
}
