package org.gpusweep.engine.rules.scores;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.gpusweep.engine.rules.domains.Memo;
import org.gpusweep.model.NodeTraits;
import org.gpusweep.model.Pod;
import org.gpusweep.model.Startup;
import org.gpusweep.plugin.ClusterScorePlugin;
import org.gpusweep.plugin.Options;
import org.gpusweep.plugin.Plugin;
import org.gpusweep.plugin.PluginContext;

/**
 * Prefers nodes that hold the pod's images. An image counts for its size times the share of nodes
 * that have it, so that a rare one does not draw every pod to a few nodes.
 */
final class ImageLocality extends BuiltIn {
  private static final long LEAST_BYTES = 23L << 20;
  private static final long MOST_BYTES_EACH = 1000L << 20;

  ImageLocality() {
    super(
        "image-locality",
        "The node that already holds most of the pod's images.",
        KubePolicies.source("ImageLocality"));
  }

  /** The nodes that hold an image. Where they disagree on its size, the largest stands. */
  private static final class Holders {
    final BitSet nodes = new BitSet();
    long bytes;
  }

  /** The nodes that score above 0 for some images, and their scores. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Scored(int[] nodes, byte[] points) {}

  @Override
  public Plugin create(Options options, PluginContext context) {
    int size = context.nodes().size();
    Map<String, Holders> holders = new HashMap<>();
    for (int node = 0; node < size; node++) {
      for (var image : context.nodes().get(node).traits().imageBytes().entrySet()) {
        Holders held = holders.computeIfAbsent(image.getKey(), name -> new Holders());
        held.nodes.set(node);
        held.bytes = Math.max(held.bytes, image.getValue());
      }
    }
    Memo<Wanted, Scored> scores =
        new Memo<>(5L * size, wanted -> score(wanted, size, context.presence().own()));
    return (ClusterScorePlugin)
        (pod, candidates) -> {
          if (holders.isEmpty()) {
            return;
          }
          Scored scored = scores.get(wantedBy(pod, holders));
          for (int i = 0; i < scored.nodes().length; i++) {
            if (candidates.contains(scored.nodes()[i])) {
              candidates.award(scored.nodes()[i], scored.points()[i]);
            }
          }
        };
  }

  /** Those of a pod's images that some node holds, and the number of its containers. */
  private record Wanted(List<Holders> images, int containers) {}

  private static Wanted wantedBy(Pod pod, Map<String, Holders> holders) {
    List<Startup.Image> images = pod.spec().startup().images();
    List<Holders> held = new ArrayList<>();
    for (Startup.Image image : images) {
      Holders found = holders.get(NodeTraits.taggedImage(image.name()));
      if (found != null) {
        held.add(found);
      }
    }
    return new Wanted(held, images.size());
  }

  private static Scored score(Wanted wanted, int size, int own) {
    long[] bytes = new long[size];
    for (Holders image : wanted.images()) {
      long counted = (long) (image.bytes * Math.min(1, (double) image.nodes.cardinality() / own));
      image.nodes.stream().forEach(node -> bytes[node] += counted);
    }
    long most = MOST_BYTES_EACH * wanted.containers();
    int[] nodes = IntStream.range(0, size).filter(node -> bytes[node] > LEAST_BYTES).toArray();
    byte[] points = new byte[nodes.length];
    boolean alike = nodes.length == size;
    for (int i = 0; i < nodes.length; i++) {
      long counted = Math.min(bytes[nodes[i]], most);
      points[i] = (byte) (100 * (counted - LEAST_BYTES) / (most - LEAST_BYTES));
      alike &= points[i] == points[0];
    }
    return alike ? new Scored(new int[0], new byte[0]) : new Scored(nodes, points);
  }
}
