package example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.gpusweep.plugin.PluginCheck;
import org.junit.jupiter.api.Test;

class ContractsTest {
  @Test
  void eachPluginKeepsItsContract() {
    assertTrue(PluginCheck.verify(new CpuReserve()) > 0);
    assertTrue(PluginCheck.verify(new SmallFirst()) > 0);
    assertTrue(PluginCheck.verify(new SharesOnSmallNodes()) > 0);
    assertTrue(PluginCheck.verify(new FreeWholeGpus()) > 0);
  }
}
