package org.gpusweep.input.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.gpusweep.cli.Cli;
import org.gpusweep.testing.ControlPlane;
import org.gpusweep.testing.Programs;
import org.gpusweep.testing.Programs.Finished;
import org.gpusweep.testing.Relay;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each way to reach a real API server must list for {@code import} what it lists for kubectl. */
class KubeconfigsIT {
  private static final String TRUSTED =
      "server: 'https://127.0.0.1:PORT', certificate-authority: cert.pem";

  @TempDir static Path folder;
  private static ControlPlane plane;
  private static Relay proxy;
  private static String token;
  private static int port;

  @BeforeAll
  static void start() throws IOException {
    shell(
        "openssl req -x509 -newkey ed25519 -nodes -days 2 -subj /CN=ed/O=system:masters -keyout ed.key -out ed.crt");
    plane = ControlPlane.start(folder, "--client-ca-file=ed.crt");
    plane.client().resource("---\n{apiVersion: v1, kind: Node, metadata: {name: only}}").create();
    token = plane.client().getConfiguration().getAutoOAuthToken();
    port = plane.client().getMasterUrl().getPort();
    proxy = new Relay(port);
    Files.writeString(
        folder.resolve("plugin"),
        """
        #!/bin/sh
        echo called >>"$0.calls"
        case $1 in
          noisy) echo 'Renewing your token' >&2 ;;
          info) case $KUBERNETES_EXEC_INFO in *127.0.0.1*) ;; *) exit 1 ;; esac ;;
          dollar) [ "$2" = 'a$b c' ] || exit 1 ;;
          login) printf 'Password: ' >&2; read -r word; [ "$word" = sesame ] || exit 1 ;;
          *) exit 1 ;;
        esac
        echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "TOKEN"}}'
        """
            .replace("TOKEN", token));
    shell("chmod +x plugin");
  }

  @AfterAll
  static void stop() throws IOException {
    if (plane != null) {
      plane.close();
      proxy.close();
    }
  }

  @AfterEach
  void forgetKubectl() {
    System.clearProperty(KubectlProxy.PROGRAM_PROPERTY);
  }

  private static String plugin(String mode, String arguments) {
    return "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, provideClusterInfo: true, interactiveMode: %s, args: [%s]}"
        .formatted(mode, arguments);
  }

  static Stream<Arguments> kubeconfigs() {
    return Stream.of(
        arguments(TRUSTED, plugin("Never", "noisy")),
        arguments(TRUSTED, plugin("Never", "info")),
        arguments(TRUSTED, plugin("Never", "dollar, 'a$b c'")),
        arguments(TRUSTED, "client-certificate: ed.crt, client-key: ed.key"),
        arguments(
            TRUSTED.replace("127.0.0.1", "localhost") + ", tls-server-name: 127.0.0.1",
            "token: TOKEN"),
        arguments(TRUSTED, "token: TOKEN, as: other, as-groups: ['system:masters']"));
  }

  @ParameterizedTest
  @MethodSource("kubeconfigs")
  void itWorksThroughKubectlAndWithoutItWorksOrAsksForIt(String cluster, String user)
      throws IOException {
    Path config = kubeconfig(cluster, user);
    assertThat(kubectl(config).out()).isEqualTo("node/only\n");

    Finished through = importWith(kubectlPath(), config);
    assertThat(through.out()).as(through.err()).startsWith("Saved 1 nodes");

    Finished without = importWith("", config);
    assertThat(without.out() + without.err())
        .containsPattern("^Saved 1 nodes|^error: .*kubectl on the PATH");
  }

  @Test
  void aProxyIsUsedAndNeverBypassed() throws IOException {
    Path config = kubeconfig(TRUSTED + ", proxy-url: '" + proxy.url() + "'", "token: TOKEN");
    assertThat(kubectl(config).out()).isEqualTo("node/only\n");
    for (String kubectl : List.of(kubectlPath(), "")) {
      int before = proxy.tunnels();
      assertThat(importWith(kubectl, config).out()).startsWith("Saved 1 nodes");
      assertThat(proxy.tunnels()).isGreaterThan(before);
    }

    config =
        kubeconfig(
            TRUSTED + ", proxy-url: 'http://127.0.0.1:" + Programs.freePort() + "'",
            "token: TOKEN");
    assertThat(kubectl(config).status()).isNotZero();
    for (String kubectl : List.of(kubectlPath(), "")) {
      assertThat(importWith(kubectl, config).err())
          .contains("cannot reach the API server")
          .hasLineCount(1);
    }
  }

  @Test
  void whoActsAsAnotherHasOnlyThatOnesRights() throws IOException {
    Path config = kubeconfig(TRUSTED, "token: TOKEN, as: nobody");

    assertThat(kubectl(config).err()).contains("User \"nobody\" cannot list");
    assertThat(importWith(kubectlPath(), config).err())
        .contains("(403)", "User \"nobody\" cannot list");
    assertThat(importWith("", config).err()).contains("has 'as', which needs kubectl");
  }

  @Test
  void bothWaysWriteTheSameSnapshotAndLeaveNoProcess() throws IOException {
    Path config = plane.kubeconfig(ControlPlane.ADMIN);
    assertThat(importWith("", config).status()).isZero();
    String direct = Files.readString(folder.resolve("out.json"));

    assertThat(importWith(kubectlPath(), config).status()).isZero();
    assertThat(folder.resolve("out.json")).hasContent(direct);
    plane.await(
        "kubectl's end",
        () ->
            ProcessHandle.current()
                .children()
                .noneMatch(child -> child.info().command().orElse("").endsWith("/kubectl")));
  }

  @Test
  void whatKubectlRefusesIsToldInOneLine() throws IOException {
    Finished failing = importWith(kubectlPath(), kubeconfig(TRUSTED, plugin("Never", "fail")));
    Finished keyless =
        importWith(
            kubectlPath(), kubeconfig(TRUSTED, "client-certificate: ed.crt, client-key: absent"));

    assertThat(List.of(failing, keyless))
        .allMatch(run -> run.status() == 2 && run.err().lines().count() == 1);
    assertThat(failing.err()).contains("plugin failed with exit code 1");
    assertThat(keyless.err()).contains("kubectl did not start", "absent");
  }

  @Test
  void aLoginIsAskedForOnceOnTheTerminal() throws IOException {
    Path config = kubeconfig(TRUSTED, plugin("Always", "login"));
    assertThat(
            onATerminal(
                kubectlPath(), "--kubeconfig=" + config, "--cache-dir=cache", "get", "nodes"))
        .contains("Password: ", "only");
    Files.delete(folder.resolve("plugin.calls"));

    assertThat(
            onATerminal(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "org.gpusweep.cli.Main",
                "import",
                "--kubeconfig=" + config,
                "--out=login.json"))
        .contains("Password: ", "Saved 1 nodes");
    assertThat(folder.resolve("plugin.calls")).hasContent("called");
  }

  /** With kubectl on the PATH, and the password typed ahead. */
  private static String onATerminal(String... command) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                Programs.find("python").toString(),
                "-c",
                "import pty, sys; pty.spawn(sys.argv[1:])"));
    words.addAll(List.of(command));
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    builder
        .environment()
        .merge("PATH", Path.of(kubectlPath()).getParent() + ":", (path, first) -> first + path);
    builder.redirectInput(Files.writeString(folder.resolve("typed"), "sesame\n").toFile());
    return Programs.run(builder, Duration.ofMinutes(5)).out();
  }

  private static Path kubeconfig(String cluster, String user) throws IOException {
    return Files.writeString(
        folder.resolve("config"),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: c, user: u}}]
        clusters: [{name: c, cluster: {%s}}]
        users: [{name: u, user: {%s}}]
        """
            .formatted(cluster.replace("PORT", "" + port), user.replace("TOKEN", token)));
  }

  private static String kubectlPath() {
    return Programs.find("kubectl").toString();
  }

  private static Finished kubectl(Path config) {
    return Programs.run(
        kubectlPath(),
        "--kubeconfig=" + config,
        "--cache-dir=" + folder.resolve("cache"),
        "get",
        "nodes",
        "-oname");
  }

  private static Finished importWith(String kubectl, Path config) {
    System.setProperty(KubectlProxy.PROGRAM_PROPERTY, kubectl);
    return Cli.run("import", "--kubeconfig", config, "--out", folder.resolve("out.json"));
  }

  private static void shell(String line) {
    String[] words = line.split(" ");
    words[0] = Programs.find(words[0]).toString();
    Finished run =
        Programs.run(new ProcessBuilder(words).directory(folder.toFile()), Duration.ofMinutes(1));
    assertThat(run.status()).as(run.err()).isZero();
  }
}
