package org.gpusweep.engine.rules.domains;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.gpusweep.model.Node;
import org.gpusweep.model.NodeSet;
import org.gpusweep.testing.RandomInputs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DomainsTest {
  private static final int NODES = 300;

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 200})
  void countingAndRemovingADomainEqualAScan(int values) {
    Random random = new Random(values);
    List<Node> nodes = RandomInputs.cluster(random, NODES).nodes();
    Domains domains =
        new Domains(nodes, node -> random.nextInt(9) == 0 ? null : random.nextInt(values));
    NodeSet set = new NodeSet(NODES);
    IntStream.range(0, NODES).forEach(node -> set.set(node, random.nextBoolean()));
    for (int each = Domains.NONE; each < domains.count(); each++) {
      int domain = each;
      long inside =
          IntStream.range(0, NODES).filter(n -> set.contains(n) && domains.of(n) == domain).count();
      int before = set.size();
      assertThat(domains.countIn(domain, set)).isEqualTo(inside);
      if (inside > 0) {
        assertThat(domains.of(domains.anyOf(domain))).isEqualTo(domain);
      }
      domains.remove(domain, set);
      assertThat(set.size()).isEqualTo(before - inside);
    }
    assertThat(set.next(0)).isEqualTo(-1);
  }
}
