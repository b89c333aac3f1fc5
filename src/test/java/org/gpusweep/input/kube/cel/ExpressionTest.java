package org.gpusweep.input.kube.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.gpusweep.model.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
  private static Device gpu(String product, int number) {
    return new Device(
        "gpu-" + number,
        "d",
        Map.of(
            "d/product",
            product,
            "d/uuid",
            "GPU-" + number,
            "d/cuda",
            new Device.Version("9.0.0-rc.2+b"),
            "e/lanes",
            16L),
        Map.of("d/memory", new BigDecimal("42949672960.000")),
        Device.Part.NONE,
        Map.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "device.driver == 'd' && device.attributes['e'].lanes > 8.5",
        "'e' in device.attributes && !('e' in device.capacity) && size(device.attributes['x']) == 0",
        "device.capacity['d'].memory == quantity('40Gi') && quantity('1k').add(24) == quantity('1Ki')",
        "device.capacity['d']['memory'].asInteger() == 42949672960 && !quantity('1m').isInteger()",
        "isQuantity('5e3') && !isQuantity('5 GB') && sign(quantity('-1')) == -1",
        "device.attributes['d'].cuda == semver('9.0.0-rc.2') && semver('v9', true).major() == 9",
        "device.attributes['d'].cuda.isLessThan(semver('9.0.0-rc.10')) && !isSemver('9.0')",
        "cel.bind(d, device.attributes['d'], d.product.lowerAscii().startsWith('a1') && !has(d.x))",
        "device.attributes['d'].?x.orValue(1) == 1 && 'uuid' in device.attributes['d']",
        "device.attributes['d'].exists(name, name == 'cuda')"
      })
  void kubernetesFunctionsAreThere(String text) {
    assertThat(new Expression(text).on(gpu("A100", 0))).isEqualTo(new Expression.Answer(true, ""));
    assertThat(SerializationUtils.roundtrip(new Expression("!(" + text + ")")).on(gpu("A100", 0)))
        .isEqualTo(new Expression.Answer(false, ""));
  }

  @Test
  void itIsEvaluatedOnceForEachKindThatItCanTellApart() {
    Expression byProduct = new Expression("device.attributes['d'].product == 'A100'");
    Expression byUuid =
        new Expression(
            "device.attributes['d'].product == 'L4' && device.attributes['d']['uu' + 'id'] == 'GPU-3'");
    for (int number = 0; number < 100; number++) {
      Device device = gpu(number < 10 ? "L4" : "A100", number);
      assertThat(byProduct.on(device).matches()).isEqualTo(number >= 10);
      assertThat(byUuid.on(device).matches()).isEqualTo(number == 3);
    }
    assertThat(byProduct.evaluations()).isEqualTo(2);
    assertThat(byUuid.evaluations()).isEqualTo(11);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "device.driver ==",
        "device.attribute['d'].x",
        "device.driver",
        "device.capacity['d'].memory > 5"
      })
  void whatDoesNotCompileIsRefused(String text) {
    assertThatThrownBy(() -> new Expression(text)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void anUnknownNameIsAFault() {
    assertThat(new Expression("device.attributes['d'].colour == 'red'").on(gpu("L4", 0)).fault())
        .contains("colour");
  }

  @Test
  void evaluationIsBounded() {
    String loop = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(12) + "true" + ")".repeat(12);
    String text = "v20 == ''";
    String lists = "v20 == v20";
    for (int i = 20; i > 0; i--) {
      text = "cel.bind(v%s, v%s + v%2$s + v%2$s + v%2$s, %s)".formatted(i, i - 1, text);
      lists = "cel.bind(v%s, [v%s, v%2$s, v%2$s, v%2$s], %s)".formatted(i, i - 1, lists);
    }
    assertThat(
            new Expression("cel.bind(s, 1, cel.bind(s, s + 1, s == 2))").on(gpu("L4", 0)).fault())
        .contains("a name of its own");
    for (String each :
        new String[] {
          loop,
          "'a'.matches('((((a{100}){100}){1,100}){100,})')",
          "cel.bind(v0, 'x', " + text + ")",
          "cel.bind(v0, [0], " + lists + ")"
        }) {
      assertThat(new Expression(each).on(gpu("L4", 0)).fault()).contains("too many steps");
    }
  }
}
