package org.gpusweep.engine.features.curves;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CurveTest {
  private final Curve curve = new Curve(1000);

  @Test
  void halvesRoundToEvenAndAPointIsTheMeanOfItsEvents() {
    curve.note(15, 10, 99);
    curve.note(25, 20, 490);
    assertThat(curve.points(0)).contains(new Curve.Point(2, 1.5, 29.45, 30));
  }

  @Test
  void aGapTakesItsNeighboursEventsAndAWiderGapHasNoPoint() {
    curve.note(10, 10, 0);
    curve.note(30, 30, 0);
    curve.note(30, 50, 0);
    curve.note(80, 80, 0);
    List<Curve.Point> points = curve.points(0);
    assertThat(points).extracting(Curve.Point::arrivedPct).containsExactly(0, 1, 2, 3, 4, 7, 8);
    assertThat(points.get(2).allocatedPct()).isEqualTo(3.0);
  }

  @Test
  void theCurveGoesPastItsLastEventOnlyTowardTheTarget() {
    curve.note(1290, 900, 0);
    assertThat(curve.points(130)).extracting(Curve.Point::arrivedPct).endsWith(129, 130);
    assertThat(curve.points(129)).extracting(Curve.Point::arrivedPct).endsWith(129);
  }

  @Test
  void aFullClusterHasNoFragmentedShareOfIdle() {
    curve.note(1000, 1000, 0);
    assertThat(curve.points(100)).contains(new Curve.Point(100, 100, 0, 0));
  }
}
