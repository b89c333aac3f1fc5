package org.gpusweep.engine.features.partitions;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.gpusweep.model.NodeType;
import org.jspecify.annotations.Nullable;

/** The MIG instances that one model of GPU allows, and where on its memory slots each may lie. */
public record MigModel(String family, int gigabytes, int slices, List<Size> sizes) {
  public static final String RESOURCE = "nvidia.com/mig-";

  /** Of each profile in turn: its memory slots, and then those at which it may start. */
  private static final String EIGHT_SLOTS = "1:0123456 2:0246 2:024 4:04 4:0 8:0";

  private static final List<MigModel> ALL =
      List.of(
          of("A100", 40, EIGHT_SLOTS, "1g.5gb 1g.10gb 2g.10gb 3g.20gb 4g.20gb 7g.40gb"),
          of("A100", 80, EIGHT_SLOTS, "1g.10gb 1g.20gb 2g.20gb 3g.40gb 4g.40gb 7g.80gb"),
          of("H100", 80, EIGHT_SLOTS, "1g.10gb 1g.20gb 2g.20gb 3g.40gb 4g.40gb 7g.80gb"),
          of("H100", 94, EIGHT_SLOTS, "1g.12gb 1g.24gb 2g.24gb 3g.47gb 4g.47gb 7g.94gb"),
          of("H200", 141, EIGHT_SLOTS, "1g.18gb 1g.35gb 2g.35gb 3g.71gb 4g.71gb 7g.141gb"),
          of("B200", 180, EIGHT_SLOTS, "1g.23gb 1g.45gb 2g.45gb 3g.90gb 4g.90gb 7g.180gb"),
          of("A30", 24, "1:0123 2:02 4:0", "1g.6gb 2g.12gb 4g.24gb"));

  /**
   * A profile.
   *
   * @param places each as a mask of memory slots
   */
  public record Size(String name, List<Integer> places) {
    /** The GPU has its media engines only once, so they count as a slot of their own. */
    static final int MEDIA = 1 << 8;

    public int slices() {
      return name.charAt(0) - '0';
    }

    public boolean hasMedia() {
      return name.endsWith("+me");
    }

    public String resource() {
      return RESOURCE + name.replace('+', '.');
    }
  }

  private static MigModel of(String family, int gigabytes, String geometry, String names) {
    List<Size> sizes = new ArrayList<>();
    String[] shapes = geometry.split(" ", -1);
    for (String name : names.split(" ", -1)) {
      String shape = shapes[sizes.size()];
      int mask = (1 << (shape.charAt(0) - '0')) - 1;
      sizes.add(
          new Size(
              name,
              shape.substring(2).chars().map(start -> mask << (start - '0')).boxed().toList()));
    }
    Size least = sizes.get(0);
    int slices = sizes.get(sizes.size() - 1).slices();
    sizes.add(
        new Size(
            least.name + "+me", least.places.stream().map(place -> place | Size.MEDIA).toList()));
    return new MigModel(family, gigabytes, slices, List.copyOf(sizes));
  }

  /** The models that the node's GPUs may be, by their name, their memory and their instances. */
  public static List<MigModel> of(NodeType type) {
    String name = type.gpuModel().replaceFirst("-MIG-.*", "");
    List<MigModel> models =
        ALL.stream()
            .filter(
                model ->
                    Pattern.compile("(?i)(?<![a-z])" + model.family + "(?!\\d)")
                        .matcher(name)
                        .find())
            .toList();
    double memory = type.layout().memoryMib() / 1024.0;
    for (Predicate<MigModel> hint :
        List.<Predicate<MigModel>>of(
            model -> name.matches("(?i).*\\D" + model.gigabytes + " ?GB?\\b.*"),
            model -> name.contains("NVL") && model.gigabytes == 94,
            model -> name.equals("nvidia-tesla-a100") && model.gigabytes == 40,
            model -> !type.gpuModel().contains("-MIG-") && Math.abs(model.gigabytes - memory) < 4,
            model ->
                type.layout().parts().stream()
                    .allMatch(
                        part ->
                            !part.resource().startsWith(RESOURCE)
                                || model.ofResource(part.resource()) != null))) {
      List<MigModel> hinted = models.stream().filter(hint).toList();
      models = hinted.isEmpty() ? models : hinted;
    }
    return models;
  }

  public static String families() {
    return String.join(", ", ALL.stream().map(MigModel::family).distinct().toList());
  }

  public @Nullable Size ofResource(String resource) {
    return sizes.stream().filter(size -> size.resource().equals(resource)).findAny().orElse(null);
  }

  @Nullable Size named(String name) {
    return sizes.stream().filter(size -> size.name.equals(name)).findAny().orElse(null);
  }

  /** Every way to place instances of these sizes on one GPU such that no further one fits. */
  public static List<List<Size>> maximalLayouts(List<Size> sizes) {
    List<Map.Entry<Size, Integer>> places =
        sizes.stream()
            .flatMap(size -> size.places.stream().map(place -> Map.entry(size, place)))
            .toList();
    return layoutsFrom(places, 0, 0, List.of()).toList();
  }

  private static Stream<List<Size>> layoutsFrom(
      List<Map.Entry<Size, Integer>> places, int next, int taken, List<Size> chosen) {
    if (next == places.size()) {
      return places.stream().allMatch(place -> (place.getValue() & taken) != 0)
          ? Stream.of(chosen)
          : Stream.empty();
    }
    Map.Entry<Size, Integer> place = places.get(next);
    Stream<List<Size>> without = layoutsFrom(places, next + 1, taken, chosen);
    if ((place.getValue() & taken) != 0) {
      return without;
    }
    List<Size> more = new ArrayList<>(chosen);
    more.add(place.getKey());
    return Stream.concat(layoutsFrom(places, next + 1, taken | place.getValue(), more), without);
  }

  /** Why one GPU cannot have so many of each profile; null if it can. */
  @Nullable String objection(Map<String, Integer> instances) {
    List<Size> wanted = new ArrayList<>();
    long compute = 0;
    long slots = 0;
    for (Map.Entry<String, Integer> entry : instances.entrySet()) {
      Size size = named(entry.getKey());
      if (size == null) {
        return "it has no profile "
            + entry.getKey()
            + ", only "
            + String.join(", ", sizes.stream().map(Size::name).toList());
      }
      int most = size.hasMedia() ? 1 : size.places.size();
      if (entry.getValue() > most) {
        return "it holds at most " + most + " of " + size.name;
      }
      wanted.add(size);
      compute += (long) entry.getValue() * size.slices();
      slots += (long) entry.getValue() * Integer.bitCount(size.places.get(0) & ~Size.MEDIA);
    }
    int all = Integer.bitCount(sizes.get(sizes.size() - 2).places.get(0));
    if (compute > slices || slots > all) {
      return compute > slices
          ? "that is " + compute + " compute slices, and it has " + slices
          : "that is " + slots + " memory slots, and it has " + all;
    }
    boolean fits =
        maximalLayouts(wanted).stream()
            .anyMatch(
                layout ->
                    wanted.stream()
                        .allMatch(
                            size ->
                                layout.stream().filter(size::equals).count()
                                    >= instances.getOrDefault(size.name, 0)));
    return fits ? null : "each profile may start only at certain slots, and these would overlap";
  }

  @Override
  public String toString() {
    return family + " of " + gigabytes + " GB";
  }
}
