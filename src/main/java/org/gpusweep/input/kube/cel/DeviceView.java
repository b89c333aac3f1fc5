package org.gpusweep.input.kube.cel;

import java.util.AbstractMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.gpusweep.model.Device;
import org.jspecify.annotations.Nullable;

/**
 * A device as an expression sees it. It notes what is looked at, as only that decides the answer.
 */
final class DeviceView {
  final Set<Look> looks = new LinkedHashSet<>();
  private final Device device;

  /** A name that is looked up. An empty one asks for the domain, and {@code *} for all in it. */
  record Look(boolean ofCapacity, String domain, String name) {
    @Nullable Object at(Device device) {
      Map<String, ?> all = ofCapacity ? device.capacity() : device.attributes();
      if (!name.isEmpty() && !name.equals("*")) {
        return all.get(domain + "/" + name);
      }
      Map<String, Object> own = new TreeMap<>();
      all.forEach(
          (key, value) -> {
            if (key.startsWith(domain + "/")) {
              own.put(key.substring(domain.length() + 1), value);
            }
          });
      return name.isEmpty() ? Boolean.valueOf(!own.isEmpty()) : own;
    }
  }

  /** {@code device.attributes} or {@code device.capacity}. An unknown domain is an empty map. */
  final class Domains {
    private final boolean ofCapacity;

    Domains(boolean ofCapacity) {
      this.ofCapacity = ofCapacity;
    }

    boolean has(String domain) {
      return Boolean.TRUE.equals(look(domain, ""));
    }

    Map<String, Object> get(String domain) {
      return new Values(name -> look(domain, name));
    }

    private @Nullable Object look(String domain, String name) {
      Look look = new Look(ofCapacity, domain, name);
      looks.add(look);
      return look.at(device);
    }
  }

  private static final class Values extends AbstractMap<String, Object> {
    private final Function<String, @Nullable Object> look;

    Values(Function<String, @Nullable Object> look) {
      this.look = look;
    }

    @Override
    public @Nullable Object get(Object name) {
      Object value = name instanceof String text && text.matches("\\w+") ? look.apply(text) : null;
      return value == null ? null : CelLibrary.valueOf(value);
    }

    @Override
    public boolean containsKey(Object name) {
      return get(name) != null;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      Map<String, Object> all = new TreeMap<>();
      if (look.apply("*") instanceof Map<?, ?> own) {
        own.forEach((name, value) -> all.put(name.toString(), CelLibrary.valueOf(value)));
      }
      return all.entrySet();
    }
  }

  DeviceView(Device device) {
    this.device = device;
  }

  Map<String, Object> variables() {
    return Map.of(
        CelLibrary.DRIVER, device.driver(),
        CelLibrary.ATTRIBUTES, new Domains(false),
        CelLibrary.CAPACITY, new Domains(true));
  }
}
