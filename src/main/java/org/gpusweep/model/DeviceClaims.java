package org.gpusweep.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a pod claims through Dynamic Resource Allocation. */
@Internal
public final class DeviceClaims implements Serializable {
  /** Stands for the resource name of GPUs that are had by claim. */
  public static final String RESOURCE = "resource.k8s.io";

  /** The most devices in one claim. */
  public static final int MAX_DEVICES = 32;

  private static final long serialVersionUID = 1;

  private final List<Claim> claims;
  private final String models;
  private final int hash;

  /**
   * One claim.
   *
   * @param sharedAs its namespace and name if several pods use it; else empty
   * @param requests each with its alternatives, in order
   * @param matched for each constraint, the attribute that must be equal
   */
  public record Claim(String sharedAs, List<List<Wish>> requests, List<String> matched)
      implements Serializable {
    public Claim sharing(String name) {
      return new Claim(name, requests, matched);
    }
  }

  /**
   * A request, or one of its alternatives.
   *
   * @param count 0 asks for all that match
   * @param admin whether it only watches its devices, which need not be free and stay free
   * @param constraints the indices of those of its claim that hold for it
   */
  public record Wish(Device.Selector selector, int count, boolean admin, List<Integer> constraints)
      implements Serializable {}

  /** The models are as in {@link #models}. */
  public DeviceClaims(List<Claim> claims, String models) {
    this.claims = List.copyOf(claims);
    this.models = models;
    hash = this.claims.hashCode();
  }

  public List<Claim> claims() {
    return claims;
  }

  /** The cluster's GPU models that can serve it, joined by {@code |}; empty if all can. */
  public String models() {
    return models;
  }

  public boolean isShared() {
    for (Claim claim : claims) {
      if (!claim.sharedAs().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** The same requests, in claims that no other pod uses. */
  public DeviceClaims unshared() {
    return new DeviceClaims(claims.stream().map(claim -> claim.sharing("")).toList(), models);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceClaims that
        && hash == that.hash
        && models.equals(that.models)
        && claims.equals(that.claims);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
