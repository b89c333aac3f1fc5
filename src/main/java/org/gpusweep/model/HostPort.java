package org.gpusweep.model;

import java.io.Serializable;

/** A port that a pod takes on its node. An empty address or protocol gets Kubernetes' default. */
@Internal
public record HostPort(String address, String protocol, int port) implements Serializable {
  private static final String ANY_ADDRESS = "0.0.0.0";

  public HostPort {
    address = address.isEmpty() ? ANY_ADDRESS : address;
    protocol = protocol.isEmpty() ? "TCP" : protocol;
  }

  public boolean conflictsWith(HostPort other) {
    return port == other.port
        && protocol.equals(other.protocol)
        && (address.equals(other.address)
            || address.equals(ANY_ADDRESS)
            || other.address.equals(ANY_ADDRESS));
  }
}
