package org.gpusweep.engine.rules.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.gpusweep.testing.ControlPlane;

/** A scheduler extender that decides nothing, and only lets a test say when a binding is done. */
final class HeldBindings implements AutoCloseable {
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  private final Map<String, Held> held = new ConcurrentHashMap<>();

  private record Held(String node, HttpExchange exchange) {}

  HeldBindings() throws IOException {
    server.createContext(
        "/bind",
        exchange -> {
          JsonNode asked = new ObjectMapper().readTree(exchange.getRequestBody());
          held.put(asked.get("PodName").asText(), new Held(asked.get("Node").asText(), exchange));
        });
    server.start();
  }

  /** Its line of a KubeSchedulerConfiguration. */
  String config() {
    return "extenders: [{urlPrefix: 'http://127.0.0.1:%s', bindVerb: bind, httpTimeout: 5m}]\n"
        .formatted(server.getAddress().getPort());
  }

  /** Whether the scheduler has chosen a node for the pod, and waits for it to be bound. */
  boolean holds(RandomManifests.Manifest pod) {
    return held.containsKey(pod.name());
  }

  void finish(RandomManifests.Manifest pod, ControlPlane plane) {
    Held binding = held.remove(pod.name());
    String target = "'target':{'kind':'Node','name':'" + binding.node() + "'}";
    plane
        .client()
        .raw(
            pod.path() + "/binding",
            "POST",
            RandomManifests.manifest("v1", "Binding", pod.namespace(), pod.name(), "", target)
                .json());
    try (HttpExchange exchange = binding.exchange()) {
      exchange.sendResponseHeaders(200, 2);
      exchange.getResponseBody().write("{}".getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
