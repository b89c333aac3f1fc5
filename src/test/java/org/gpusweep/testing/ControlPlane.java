package org.gpusweep.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * A real etcd and kube-apiserver on 127.0.0.1, and on request a scheduler and controllers. There is
 * no kubelet: nodes are only objects, and bound pods stay {@code Pending}.
 */
public final class ControlPlane implements AutoCloseable {
  /** May do anything. */
  public static final String ADMIN = "admin";

  /** May do only what a test grants to this user name through RBAC. */
  public static final String LIMITED = "limited";

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Path folder;
  private final int port = Programs.freePort();
  private final String secret = UUID.randomUUID().toString();
  private final List<Server> servers = new ArrayList<>();
  private final KubernetesClient client;

  private record Server(String name, Process process) {}

  private ControlPlane(Path folder) {
    this.folder = folder.toAbsolutePath();
    String files = " -keyout key.pem -out cert.pem";
    List<String> openssl = new ArrayList<>(List.of(Programs.find("openssl").toString()));
    openssl.addAll(words("req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test" + files));
    openssl.addAll(words("-addext subjectAltName=IP:127.0.0.1"));
    var made = Programs.run(new ProcessBuilder(openssl).directory(folder.toFile()), PATIENCE);
    if (made.status() != 0) {
      throw new IllegalStateException("openssl failed: " + made.err());
    }
    write(
        "tokens.csv",
        "%s,%s,1,system:masters\n%s,%s,2\n"
            .formatted(token(ADMIN), ADMIN, token(LIMITED), LIMITED));
    Config config = Config.fromKubeconfig(read(kubeconfig(ADMIN)));
    config.setRequestTimeout((int) PATIENCE.toMillis());
    config.setRequestRetryBackoffLimit(0);
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  /**
   * Starts etcd and the API server, and waits until they serve.
   *
   * @param folder an empty folder for their data, keys and logs
   * @param apiServerFlags further flags, such as those of an audit log
   */
  public static ControlPlane start(Path folder, String... apiServerFlags) {
    Programs.find("etcd");
    Programs.find("kube-apiserver");
    ControlPlane plane = new ControlPlane(folder);
    try {
      plane.startApiServer(List.of(apiServerFlags));
      return plane;
    } catch (RuntimeException | AssertionError e) {
      plane.close();
      throw e;
    }
  }

  private void startApiServer(List<String> further) {
    String etcd = "http://127.0.0.1:" + Programs.freePort();
    String peer = "http://127.0.0.1:" + Programs.freePort();
    launch(
        "etcd",
        words(
            """
            --data-dir=etcd --unsafe-no-fsync --log-level=error --listen-client-urls=%s
            --advertise-client-urls=%1$s --listen-peer-urls=%s --initial-advertise-peer-urls=%2$s
            --initial-cluster=default=%2$s"""
                .formatted(etcd, peer)));
    List<String> flags =
        words(
            """
            --etcd-servers=%s --secure-port=%s --bind-address=127.0.0.1 --cert-dir=.
            --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --tls-cert-file=cert.pem
            --tls-private-key-file=key.pem --token-auth-file=tokens.csv --authorization-mode=RBAC
            --service-account-key-file=cert.pem --service-account-signing-key-file=key.pem
            --service-account-issuer=https://127.0.0.1 --service-cluster-ip-range=10.96.0.0/16
            --disable-admission-plugins=ServiceAccount,TaintNodesByCondition"""
                .formatted(etcd, port));
    flags.addAll(further);
    launch("kube-apiserver", flags);
    await("the API server", this::serves);
  }

  private boolean serves() {
    try {
      return "ok".equals(client.raw("/readyz"))
          && client.namespaces().withName("default").get() != null;
    } catch (KubernetesClientException notYet) {
      return false;
    }
  }

  /** Starts kube-scheduler. With {@code --config}, that file must name {@link #kubeconfig}. */
  public void startScheduler(String... flags) {
    launchClient("kube-scheduler", List.of(flags));
  }

  /** Starts kube-controller-manager with these controllers, such as {@code daemonset,job}. */
  public void startControllers(String controllers) {
    launchClient("kube-controller-manager", List.of("--controllers=" + controllers));
  }

  /** Ends the controller manager, so that objects can change without its answering them. */
  public void stopControllers() {
    Predicate<Server> manager = server -> server.name().equals("kube-controller-manager");
    servers.stream().filter(manager).forEach(server -> Programs.kill(server.process()));
    servers.removeIf(manager);
  }

  private void launchClient(String program, List<String> further) {
    List<String> flags = words("--secure-port=0 --leader-elect=false");
    flags.addAll(words("--kube-api-qps=1000 --kube-api-burst=1000"));
    flags.add("--kubeconfig=" + kubeconfig(ADMIN));
    flags.addAll(further);
    launch(program, flags);
  }

  /** The administrator's client. It is closed with the control plane. */
  public KubernetesClient client() {
    return client;
  }

  /** A kubeconfig for {@link #ADMIN} or {@link #LIMITED}, whose one context is {@code test}. */
  public Path kubeconfig(String user) {
    Path file = folder.resolve(user + ".kubeconfig");
    if (Files.exists(file)) {
      return file;
    }
    return write(
        user + ".kubeconfig",
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test, namespace: default}}]
        clusters:
        - name: test
          cluster: {server: "https://127.0.0.1:%s", certificate-authority: "%s"}
        users: [{name: test, user: {token: %s}}]
        """
            .formatted(port, folder.resolve("cert.pem"), token(user)));
  }

  /** What a program, such as {@code kube-scheduler}, has printed. */
  public Path log(String program) {
    return folder.resolve(program + ".log");
  }

  /** Polls until the condition holds. Fails if a server ends, or after five minutes. */
  public void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (long pauseMs = 2; !condition.getAsBoolean(); pauseMs = Math.min(250, 2 * pauseMs)) {
      for (Server server : servers) {
        if (!server.process().isAlive()) {
          String log = read(log(server.name()));
          throw new AssertionError(
              server.name() + " ended: " + log.substring(Math.max(0, log.length() - 2000)));
        }
      }
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("waited " + PATIENCE + " for " + what);
      }
      LockSupport.parkNanos(pauseMs * 1_000_000);
    }
  }

  @Override
  public void close() {
    try {
      client.close();
    } finally {
      servers.forEach(server -> Programs.kill(server.process()));
    }
  }

  private void launch(String program, List<String> flags) {
    List<String> command = new ArrayList<>(List.of(Programs.find(program).toString()));
    command.addAll(flags);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.redirectErrorStream(true).redirectOutput(log(program).toFile());
    // Nothing of the machine's own cluster or proxy may reach these servers.
    builder.environment().clear();
    try {
      Process process = builder.start();
      servers.add(new Server(program, process));
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String token(String user) {
    return user + "-" + secret;
  }

  private static List<String> words(String text) {
    return new ArrayList<>(List.of(text.split("\\s+")));
  }

  private Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
