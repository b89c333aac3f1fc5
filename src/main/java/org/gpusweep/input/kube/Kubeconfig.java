package org.gpusweep.input.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a server by kubeconfig files alone. Left to itself, fabric8 falls back from a
 * mistyped context to the current one, and from a missing file to the cluster that it runs in.
 */
final class Kubeconfig {
  private static final int CONNECT_TIMEOUT_MS = 5000;

  private Kubeconfig() {}

  /** As with kubectl, the first file to define a name stands. */
  static ApiServer connect(List<Path> files, @Nullable String wantedContext) {
    List<Path> found = files.stream().filter(Files::exists).toList();
    String label = files.stream().map(Path::toString).collect(Collectors.joining(", "));
    if (found.isEmpty()) {
      throw new InputException(
          label + ": no such kubeconfig; name one with --kubeconfig or KUBECONFIG");
    }
    var parsed =
        found.stream()
            .map(Kubeconfig::parse)
            .toArray(io.fabric8.kubernetes.api.model.Config[]::new);
    String name = Item.text(wantedContext);
    Map<String, Context> contexts = new TreeMap<>();
    Map<String, Cluster> clusters = new TreeMap<>();
    Map<String, AuthInfo> users = new TreeMap<>();
    for (var file : parsed) {
      name = wantedContext == null && name.isEmpty() ? Item.text(file.getCurrentContext()) : name;
      file.getContexts().forEach(c -> contexts.putIfAbsent(Item.text(c.getName()), c.getContext()));
      file.getUsers().forEach(u -> users.putIfAbsent(Item.text(u.getName()), u.getUser()));
      file.getClusters().stream()
          .filter(c -> c.getCluster() != null)
          .forEach(c -> clusters.putIfAbsent(Item.text(c.getName()), c.getCluster()));
    }
    if (name.isEmpty()) {
      throw new InputException(label + ": has no current context; name one with --context");
    }
    Context context = contexts.get(name);
    if (context == null) {
      throw new InputException(
          label + ": " + Suggestions.unknown("context", name, contexts.keySet()));
    }
    Cluster cluster = clusters.getOrDefault(Item.text(context.getCluster()), new Cluster());
    String server = Item.text(cluster.getServer());
    if (!server.matches("(?i)https?://[^\\s/]\\S*")) {
      throw new InputException(
          label + ": context " + Text.quote(name) + " has no cluster with an http(s) server");
    }
    String url = server.endsWith("/") ? server : server + "/";
    AuthInfo user = requireNonNullElse(users.get(Item.text(context.getUser())), new AuthInfo());
    String where = label + ": context " + Text.quote(name);
    String unsupported = onlyForKubectl(cluster, user);
    // kubectl sends no credentials to a plain http server.
    Optional<String> kubectl =
        KubectlProxy.program().filter(any -> url.matches("(?i)https:.*") || !unsupported.isEmpty());
    if (kubectl.isPresent()) {
      boolean hasPath = !url.matches("[^/]*//[^/]*/");
      try {
        return new ApiServer(
            url, new KubectlProxy(kubectl.get(), found, name, hasPath, user.getExec() != null));
      } catch (IOException e) {
        throw new InputException(where + ": kubectl did not start: " + e.getMessage(), e);
      }
    }
    if (!unsupported.isEmpty()) {
      throw new InputException(where + " has " + unsupported + ", which needs kubectl on the PATH");
    }
    Config config = Config.empty();
    try {
      KubeConfigUtils.merge(config, name, parsed);
    } catch (RuntimeException e) {
      throw new InputException(where + ": " + ApiServer.cause(e), e);
    }
    config.setMasterUrl(url);
    complete(config, cluster, user, label);
    return new ApiServer(url, new DirectConnection(config));
  }

  /** What fabric8 would ignore or get wrong; empty if there is nothing. */
  private static String onlyForKubectl(Cluster cluster, AuthInfo user) {
    if (!Item.text(cluster.getTlsServerName()).isEmpty()) {
      return "'tls-server-name'";
    }
    if (!Item.text(user.getAs()).isEmpty()) {
      return "'as'";
    }
    boolean expands =
        user.getExec() != null
            && requireNonNullElse(user.getExec().getArgs(), List.<String>of()).stream()
                .anyMatch(word -> Item.text(word).matches("(?s).*[$`\\\\\"';&|<>()*?].*"));
    return expands ? "a credential plugin with arguments that a shell would change" : "";
  }

  private static void complete(Config config, Cluster cluster, AuthInfo user, String label) {
    // fabric8 goes by the proxy's scheme, where it should go by the server's.
    if (!Item.text(cluster.getProxyUrl()).isEmpty()) {
      config.setHttpProxy(cluster.getProxyUrl());
      config.setHttpsProxy(cluster.getProxyUrl());
    }
    if (!Item.text(user.getTokenFile()).isEmpty()) {
      File from = KubeConfigUtils.getFileWithNamedAuthInfo(config.getCurrentContext());
      config.setOauthToken(
          Text.read(Source.of(from.toPath().resolveSibling(user.getTokenFile()))).strip());
    }
    // fabric8 only logs a plugin's failure, and would go on without credentials.
    if (user.getExec() != null && !hasCredentials(config)) {
      throw new InputException(
          label
              + ": the credential plugin "
              + Text.quote(Item.text(user.getExec().getCommand()))
              + " gave no credentials; with kubectl on the PATH, any plugin works that works there");
    }
    config.setConnectionTimeout(CONNECT_TIMEOUT_MS);
    config.setRequestRetryBackoffLimit(0);
  }

  private static boolean hasCredentials(Config config) {
    return Stream.of(
            config.getOauthToken(),
            config.getAutoOAuthToken(),
            config.getClientCertData(),
            config.getClientCertFile())
        .anyMatch(credential -> !Item.text(credential).isEmpty());
  }

  /** The parser's own message is left out, as it quotes lines that may hold a key. */
  private static io.fabric8.kubernetes.api.model.Config parse(Path file) {
    boolean empty = Text.read(Source.of(file)).isBlank();
    try {
      return empty
          ? new io.fabric8.kubernetes.api.model.Config()
          : KubeConfigUtils.parseConfig(file.toAbsolutePath().toFile());
    } catch (RuntimeException e) {
      throw new InputException(file + ": is not a kubeconfig", e);
    }
  }
}
