package example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.gpusweep.plugin.PluginCheck;
import org.junit.jupiter.api.Test;

class CpuReserveTest {
  @Test
  void keepsTheContractOfTheCache() {
    assertTrue(PluginCheck.verify(new CpuReserve()) > 0);
  }
}
