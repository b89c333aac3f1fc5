package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gpusweep.input.kube.kinds.CustomObject;
import org.gpusweep.input.text.Limits;
import org.gpusweep.input.text.Text;
import org.gpusweep.input.text.Times;
import org.gpusweep.input.text.Tree;
import org.gpusweep.model.DisruptionBudget;
import org.gpusweep.model.InputException;
import org.gpusweep.model.PodTimes;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/** The object that is being read, in fabric8's model. It knows the line of each of its parts. */
final class Item {
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9})(%?)");

  private final Kind kind;
  private final Tree tree;
  private final Warnings warnings;
  private final IdentityHashMap<Object, Tree> places = new IdentityHashMap<>();

  /** Not yet among the places: most objects are never asked for one, and hashing a part is slow. */
  private final List<Noted> noted = new ArrayList<>(32);

  private final List<Warning> warned = new ArrayList<>();
  private final Ref ref;
  private Object object = "";
  private String oddity = "";

  record Warning(String field, String cause) {}

  private record Noted(Object part, Tree from) {}

  Item(Kind kind, Tree tree, Warnings warnings) {
    this.kind = kind;
    this.tree = tree;
    this.warnings = warnings;
    Tree metadata = tree.get("metadata");
    Tree name = metadata.get("name");
    String text = name.text("").isEmpty() ? metadata.get("generateName").text("") : name.text();
    if (text.isBlank()) {
      throw name.error("a " + kind.word + " needs a name");
    }
    String namespace = metadata.get("namespace").text("");
    if (Math.max(text.length(), namespace.length()) > Limits.MAX_NAME_CHARS) {
      throw metadata.error(Limits.exceeded(Limits.MAX_NAME_CHARS, "characters in a name"));
    }
    ref =
        new Ref(
            kind, !kind.isNamespaced() ? "" : namespace.isEmpty() ? "default" : namespace, text);
  }

  void bound(Object model) {
    object = model;
  }

  /** Records where a bean or a map of the model came from. */
  void note(Object part, Tree from) {
    noted.add(new Noted(part, from));
  }

  private Tree placeOf(Object part) {
    noted.forEach(each -> places.put(each.part, each.from));
    noted.clear();
    return places.getOrDefault(part, tree);
  }

  Kind kind() {
    return kind;
  }

  Tree tree() {
    return tree;
  }

  Object object() {
    return object;
  }

  Ref ref() {
    return ref;
  }

  /** Its name, or its {@code generateName} if it has none. */
  String name() {
    return ref.name();
  }

  boolean hasGeneratedName() {
    return text(metadata().getName()).isEmpty();
  }

  /** Its {@link #ref}, made distinct by its position if the API server would make up its name. */
  Ref distinctRef(int position) {
    return hasGeneratedName() ? new Ref(kind, ref.namespace(), ref.name() + position) : ref;
  }

  String namespace() {
    return ref.namespace();
  }

  ObjectMeta metadata() {
    return requireNonNull(
        object instanceof CustomObject custom
            ? custom.metadata()
            : ((HasMetadata) object).getMetadata());
  }

  Map<String, String> annotations() {
    return metadata().getAnnotations();
  }

  /** Empty for a manifest that no API server has seen. */
  String uid() {
    return text(metadata().getUid());
  }

  void warn(String field, String cause) {
    warnings.add(ref.toString(), field, cause);
    warned.add(new Warning(field, cause));
  }

  /** Its warnings so far, in their order. */
  List<Warning> warned() {
    return warned;
  }

  /** Whether it is a pod to which an API server has applied limit ranges and classes. */
  boolean isAdmittedPod() {
    return kind == Kind.POD && (!uid().isEmpty() || metadata().getCreationTimestamp() != null);
  }

  /** Whether it comes from a cluster, and not from a manifest that its author can mend. */
  boolean isLive() {
    return tree.get("metadata").has("uid")
        || tree.get("metadata").has("creationTimestamp")
        || (kind == Kind.POD && tree.get("status").has("phase"));
  }

  /**
   * Turns a fault of a live object into a warning, as one odd object must not refuse a whole dump.
   * Any other object's fault is thrown again.
   *
   * @return the fault without its file and line
   */
  String excuse(InputException fault, String outcome) {
    if (!isLive()) {
      throw fault;
    }
    String place = "^" + Pattern.quote(tree.file()) + ":\\d+: (items\\[\\d+]\\.)?";
    String cause = Item.text(fault.getMessage()).replaceFirst(place, "");
    warn(outcome, cause);
    return cause;
  }

  /** Reads a part of a pod. If it is odd and the object is live, the other value stands in. */
  <T> T orExcused(Supplier<T> part, T otherwise) {
    try {
      return part.get();
    } catch (InputException e) {
      String cause = excuse(e, "an odd pod, which stays unplaced unless it is bound");
      oddity = oddity.isEmpty() ? cause : oddity;
      return otherwise;
    }
  }

  /** The first fault that {@link #orExcused} met, or empty. */
  String oddity() {
    return oddity;
  }

  /** A field of seconds in milliseconds; 0 if it is absent. */
  long deadlineMs(Object part, String field, @Nullable Long seconds) {
    if (seconds != null && seconds < 0) {
      throw fault(part, field, "must be at least 0, but is " + seconds);
    }
    return seconds == null ? 0 : Math.max(1, 1000 * Math.min(seconds, Limits.MAX_TIME_MS / 1000));
  }

  /** Where a field of a bean, or a key of a map, stands or would stand. */
  Tree at(Object part, String field) {
    return placeOf(part).get(field);
  }

  InputException fault(Object part, String cause) {
    return placeOf(part).error(cause);
  }

  InputException fault(Object part, String field, String cause) {
    return at(part, field).error(cause);
  }

  <T> T required(Object part, String field, @Nullable T value) {
    if (value == null || "".equals(value)) {
      throw fault(part, field, "is missing");
    }
    return value;
  }

  int within(Object part, String field, @Nullable Integer value, int min, int max) {
    int number = required(part, field, value);
    if (number < min || number > max) {
      String range = max == Integer.MAX_VALUE ? "at least " + min : "from " + min + " to " + max;
      throw fault(part, field, "must be " + range + ", but is " + number);
    }
    return number;
  }

  String oneOf(Object part, String field, @Nullable String value, List<String> words) {
    String word = required(part, field, value);
    if (!words.contains(word)) {
      throw fault(part, field, Suggestions.unknown("value", word, words));
    }
    return word;
  }

  /** Whether a field of two words has the other one than its default. */
  boolean choice(Object part, String field, @Nullable String value, String usual, String other) {
    return !text(value).isEmpty() && oneOf(part, field, value, List.of(usual, other)).equals(other);
  }

  /** A label or annotation that holds a whole number from 0 up. */
  int whole(Map<String, String> map, String key, int max, int ifAbsent) {
    if (map.getOrDefault(key, "").isBlank()) {
      return ifAbsent;
    }
    long number = at(map, key).whole();
    if (number < 0 || number > max) {
      throw fault(map, key, "must be from 0 to " + max + ", but is " + number);
    }
    return (int) number;
  }

  /** A number of pods or a percentage of them; null if the field is absent. */
  DisruptionBudget.@Nullable Amount amount(Object part, String field, @Nullable IntOrString given) {
    if (given == null) {
      return null;
    }
    Matcher parts = AMOUNT.matcher(String.valueOf(given.getValue()));
    if (!parts.matches()) {
      throw fault(part, field, "must be a number of pods or a percentage, such as 2 or 50%");
    }
    return new DisruptionBudget.Amount(Integer.parseInt(parts.group(1)), !parts.group(2).isEmpty());
  }

  /** Milliseconds since 1970, or {@link PodTimes#UNKNOWN} if the field is empty. */
  long time(Object part, String field, @Nullable String value) {
    String text = text(value).strip();
    if (text.isEmpty()) {
      return PodTimes.UNKNOWN;
    }
    String cause = " is not a time, such as 2024-05-01T12:00:00Z";
    return Times.parseMs(text).orElseThrow(() -> fault(part, field, Text.quote(text) + cause));
  }

  static String text(@Nullable String value) {
    return value == null ? "" : value;
  }

  static boolean isSet(@Nullable Boolean flag) {
    return flag != null && flag;
  }
}
