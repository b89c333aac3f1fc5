package org.gpusweep.study.job;

/** The product's version. */
public final class Version {
  private Version() {}

  /** From the jar's manifest; classes that are not in the jar have none. */
  public static String current() {
    String version = Version.class.getPackage().getImplementationVersion();
    return version == null ? "unpackaged" : version;
  }

  /** Tells builds of one version apart: a digest of what the jar holds, or empty without a jar. */
  public static String build() {
    return PluginDigest.ofJar(Version.class);
  }
}
