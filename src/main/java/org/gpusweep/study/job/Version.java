package org.gpusweep.study.job;

/** The product's version. */
public final class Version {
  private Version() {}

  /** From the jar's manifest; classes that are not in the jar have none. */
  public static String current() {
    String version = Version.class.getPackage().getImplementationVersion();
    return version == null ? "unpackaged" : version;
  }
}
