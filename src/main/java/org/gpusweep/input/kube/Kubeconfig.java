package org.gpusweep.input.kube;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.jspecify.annotations.Nullable;

/**
 * Gives a client's settings from kubeconfig files alone. Left to itself, fabric8 falls back from a
 * mistyped context to the current one, and from a missing file to the cluster that it runs in.
 */
final class Kubeconfig {
  private static final int CONNECT_TIMEOUT_MS = 5000;

  private Kubeconfig() {}

  /** As with kubectl, the first file to define a name stands. */
  static Config load(List<Path> files, @Nullable String wantedContext) {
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
    Map<String, String> servers = new TreeMap<>();
    Map<String, AuthInfo> users = new TreeMap<>();
    for (var file : parsed) {
      name = wantedContext == null && name.isEmpty() ? Item.text(file.getCurrentContext()) : name;
      file.getContexts().forEach(c -> contexts.putIfAbsent(Item.text(c.getName()), c.getContext()));
      file.getUsers().forEach(u -> users.putIfAbsent(Item.text(u.getName()), u.getUser()));
      file.getClusters().stream()
          .filter(c -> c.getCluster() != null)
          .forEach(
              c ->
                  servers.putIfAbsent(
                      Item.text(c.getName()), Item.text(c.getCluster().getServer())));
    }
    if (name.isEmpty()) {
      throw new InputException(label + ": has no current context; name one with --context");
    }
    Context context = contexts.get(name);
    if (context == null) {
      throw new InputException(
          label + ": " + Suggestions.unknown("context", name, contexts.keySet()));
    }
    String server = servers.getOrDefault(Item.text(context.getCluster()), "");
    if (!server.matches("(?i)https?://[^\\s/]\\S*")) {
      throw new InputException(
          label + ": context " + Text.quote(name) + " has no cluster with an http(s) server");
    }
    Config config = Config.empty();
    try {
      KubeConfigUtils.merge(config, name, parsed);
    } catch (RuntimeException e) {
      throw new InputException(
          label + ": context " + Text.quote(name) + ": " + ApiServer.cause(e), e);
    }
    config.setMasterUrl(server.endsWith("/") ? server : server + "/");
    AuthInfo user = users.get(Item.text(context.getUser()));
    if (user != null && !Item.text(user.getTokenFile()).isEmpty()) {
      File from = KubeConfigUtils.getFileWithNamedAuthInfo(config.getCurrentContext());
      config.setOauthToken(
          Text.read(Source.of(from.toPath().resolveSibling(user.getTokenFile()))).strip());
    }
    // fabric8 only logs a plugin's failure, and would go on without credentials.
    if (user != null && user.getExec() != null && !hasCredentials(config)) {
      throw new InputException(
          label
              + ": the credential plugin "
              + Text.quote(Item.text(user.getExec().getCommand()))
              + " gave no credentials; check that kubectl works with this context");
    }
    config.setConnectionTimeout(CONNECT_TIMEOUT_MS);
    config.setRequestRetryBackoffLimit(0);
    return config;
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
