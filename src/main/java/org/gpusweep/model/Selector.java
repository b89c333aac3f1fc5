package org.gpusweep.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A label selector: it matches the labels that meet all of its requirements. */
@Internal
public final class Selector implements Serializable {
  /** What an empty selector, {@code {}}, means. */
  public static final Selector EVERYTHING = new Selector(List.of());

  /** What an absent selector means. No label has a value among none. */
  public static final Selector NOTHING = new Selector(List.of(Requirement.in("")));

  private static final long serialVersionUID = 1;

  private final List<Requirement> requirements;

  /** Not serialized, because an enum's hash differs between JVMs. 0 until it is first needed. */
  private transient int hash;

  private Selector(List<Requirement> requirements) {
    this.requirements = List.copyOf(requirements);
  }

  public static Selector of(List<Requirement> requirements) {
    return requirements.isEmpty() ? EVERYTHING : new Selector(requirements);
  }

  /** As {@code matchLabels} or a {@code nodeSelector}. */
  public static Selector of(Map<String, String> labels) {
    List<Requirement> requirements = new ArrayList<>();
    new TreeMap<>(labels).forEach((key, value) -> requirements.add(Requirement.in(key, value)));
    return of(requirements);
  }

  public List<Requirement> requirements() {
    return requirements;
  }

  /** Whether it has no requirement, and so matches everything. */
  public boolean isEmpty() {
    return requirements.isEmpty();
  }

  public boolean matches(Map<String, String> labels) {
    for (int i = 0; i < requirements.size(); i++) {
      if (!requirements.get(i).matches(labels)) {
        return false;
      }
    }
    return true;
  }

  /** Matches what both match. */
  public Selector and(Selector other) {
    List<Requirement> all = new ArrayList<>(requirements);
    for (Requirement requirement : other.requirements) {
      if (!all.contains(requirement)) {
        all.add(requirement);
      }
    }
    return all.size() == requirements.size() ? this : new Selector(all);
  }

  /**
   * Merges a pod's own values for some keys, as the API server does for {@code matchLabelKeys}
   * ({@code IN}) and {@code mismatchLabelKeys} ({@code NOT_IN}). Keys that it lacks are skipped.
   */
  public Selector andOwn(
      List<String> keys, Requirement.Operator operator, Map<String, String> podLabels) {
    List<Requirement> own = new ArrayList<>();
    for (String key : keys) {
      String value = podLabels.get(key);
      if (value != null) {
        own.add(new Requirement(key, operator, List.of(value)));
      }
    }
    return and(of(own));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Selector that && requirements.equals(that.requirements));
  }

  @Override
  public int hashCode() {
    if (hash == 0) {
      hash = requirements.hashCode();
    }
    return hash;
  }

  @Override
  public String toString() {
    return requirements.toString();
  }
}
