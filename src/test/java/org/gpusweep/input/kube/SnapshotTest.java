package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.gpusweep.input.kube.Samples.NODE;
import static org.gpusweep.input.kube.Samples.ONE_GPU;
import static org.gpusweep.input.kube.Samples.names;
import static org.gpusweep.input.kube.Samples.pod;
import static org.gpusweep.input.kube.Samples.read;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.gpusweep.input.text.Saved;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.testing.Programs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The failures that a real API server does not give on demand, from a server on loopback. */
class SnapshotTest {
  private static final String PODS = "/api/v1/pods";

  @TempDir Path folder;
  private HttpServer server;
  private Path kubeconfig;
  private Path out;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Deque<Reply> podReplies = new ConcurrentLinkedDeque<>();

  private record Reply(int status, String body) {}

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
    out = Files.createDirectory(folder.resolve("out")).resolve("snapshot.json");
    Files.writeString(folder.resolve("token"), "from-a-file\n", UTF_8);
    kubeconfig =
        Files.writeString(
            folder.resolve("config"),
            """
            apiVersion: v1
            kind: Config
            current-context: test
            contexts:
            - {name: test, context: {cluster: open, user: u}}
            - {name: down, context: {cluster: closed, user: u}}
            - {name: lost, context: {cluster: absent, user: u}}
            - {name: plugin, context: {cluster: open, user: p}}
            clusters:
            - {name: open, cluster: {server: "http://127.0.0.1:%s"}}
            - {name: closed, cluster: {server: "http://127.0.0.1:%s"}}
            users:
            - {name: u, user: {tokenFile: token}}
            - {name: p, user: {exec: {apiVersion: client.authentication.k8s.io/v1, command: ./absent}}}
            """
                .formatted(server.getAddress().getPort(), Programs.freePort()),
            UTF_8);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"snapshot.json", "snapshot.yaml"})
  void throttlingIsWaitedOutAndAnExpiredTokenStartsTheListAnew(String name) {
    podReplies.addAll(
        List.of(
            page("t+1", pod("deleted-meanwhile", ONE_GPU)),
            new Reply(410, ""),
            page("t2", pod("a, labels: {'no': '010', x: 'null'}", ONE_GPU)),
            new Reply(429, ""),
            new Reply(503, ""),
            page("", pod("b", ONE_GPU))));
    Snapshot.Summary summary = Snapshot.write(List.of(kubeconfig), null, out.resolveSibling(name));
    Manifests read = Manifests.read(Source.of(out.resolveSibling(name)));
    assertThat(names(read.unbound().pods())).containsExactly("a", "b");
    assertThat(read.unbound().pods().get(0).labels())
        .containsExactly(entry("no", "010"), entry("x", "null"));
    assertThat(summary.pods()).isEqualTo(2);
    assertThat(read.cluster().warnings())
        .isEqualTo(summary.warnings())
        .singleElement()
        .asString()
        .contains("limitranges", "forbidden");
    assertThat(requests)
        .contains("GET " + PODS + "?limit=500&continue=t%2B1 Bearer from-a-file")
        .allMatch(request -> request.matches("GET \\S+\\?limit=500\\S* Bearer from-a-file"));
  }

  @ParameterizedTest
  @CsvSource({
    "403, cannot list pods (403)",
    "401, credentials",
    "410, expired 5 times",
    "500, (500)",
    "200, not a Kubernetes list"
  })
  void aFailureLeavesTheEarlierSnapshotAndNothingElse(int status, String cause) throws IOException {
    Files.writeString(out, "earlier", UTF_8);
    podReplies.addAll(Collections.nCopies(9, new Reply(status, "<html>")));
    assertThatThrownBy(() -> Snapshot.write(List.of(kubeconfig), null, out))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
    assertThat(out).hasContent("earlier");
    assertThat(out.getParent().toFile().list()).containsExactly("snapshot.json");
  }

  @ParameterizedTest
  @CsvSource({
    "tset, did you mean 'test'?",
    "lost, has no cluster",
    "plugin, gave no credentials",
    "down, cannot reach the API server"
  })
  void aBadContextNeverFallsBackToAnother(String context, String cause) {
    assertThatThrownBy(() -> Snapshot.write(List.of(kubeconfig), context, out))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
    assertThat(requests).isEmpty();
    assertThat(out.getParent()).isEmptyDirectory();
  }

  @Test
  void kubeconfigsAreMergedAsKubectlDoesAndNoneIsAnError() throws IOException {
    Path first =
        Files.writeString(
            folder.resolve("first"), "apiVersion: v1\nkind: Config\ncurrent-context: down", UTF_8);
    Path absent = folder.resolve("absent");
    List<Path> files =
        Snapshot.kubeconfigs(
            absent + File.pathSeparator + first + File.pathSeparator + kubeconfig, folder);
    try (ApiServer merged = Kubeconfig.connect(files, null);
        ApiServer down = Kubeconfig.connect(List.of(kubeconfig), "down")) {
      assertThat(merged.url())
          .isEqualTo(down.url())
          .doesNotContain(":" + server.getAddress().getPort() + "/");
    }
    assertThat(Snapshot.kubeconfigs("", folder)).containsExactly(folder.resolve(".kube/config"));
    assertThatThrownBy(() -> Kubeconfig.connect(List.of(absent), null))
        .hasMessageContaining("no such kubeconfig");
    Files.writeString(first, "users: [{token: SECRET", UTF_8);
    assertThatThrownBy(() -> Kubeconfig.connect(files, null))
        .hasMessage(first + ": is not a kubeconfig");
  }

  @Test
  void theKubeconfigIsNeverOverwritten() {
    assertThatThrownBy(() -> Snapshot.write(List.of(kubeconfig), null, kubeconfig))
        .hasMessageContaining("it is the kubeconfig");
  }

  private static Reply page(String next, String item) {
    String list = "{kind: AnyList, metadata: {continue: '%s'}, items: [%s]}".formatted(next, item);
    return new Reply(200, Saved.json(list));
  }

  private void answer(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    requests.add(
        exchange.getRequestMethod()
            + " "
            + uri
            + " "
            + exchange.getRequestHeaders().getFirst("Authorization"));
    Reply reply =
        switch (uri.getPath()) {
          case PODS -> podReplies.remove();
          case "/api/v1/nodes" -> page("", NODE);
          case "/api/v1/limitranges" -> new Reply(403, "");
          default -> page("", "");
        };
    byte[] body = reply.body().getBytes(UTF_8);
    exchange.getResponseHeaders().add("Retry-After", "0");
    exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
