package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/**
 * Lets {@code kubectl proxy} talk to the server, so that every kubeconfig works as it does there.
 * One process serves all requests, so a login is asked for once. It listens on a socket in a folder
 * that only this user can enter, since a port would lend the credentials to the whole machine.
 */
final class KubectlProxy implements Connection {
  /** The system property that names the program; if it is empty, kubectl is not used. */
  static final String PROGRAM_PROPERTY = "gpusweep.kubectl";

  private final Path folder;
  private final Process process;
  private final boolean mayPrompt;
  private final Thread onExit = new Thread(this::stop);

  /** The program that the property names, else the kubectl on the PATH. */
  static Optional<String> program() {
    String named = System.getProperty(PROGRAM_PROPERTY);
    return named != null
        ? Optional.of(named).filter(name -> !name.isEmpty())
        : Arrays.stream(Item.text(System.getenv("PATH")).split(File.pathSeparator, -1))
            .map(each -> new File(each, "kubectl"))
            .filter(file -> file.isFile() && file.canExecute())
            .map(File::getPath)
            .findFirst();
  }

  /** With {@code mayPrompt}, a credential plugin gets this process's terminal. */
  KubectlProxy(
      String program, List<Path> kubeconfigs, String context, boolean hasPath, boolean mayPrompt)
      throws IOException {
    this.mayPrompt = mayPrompt;
    folder = Files.createTempDirectory("gpusweep");
    Path log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(
            program,
            "proxy",
            "--unix-socket=" + folder.resolve("api"),
            "--reject-methods=POST,PUT,PATCH,DELETE",
            "--context=" + context);
    if (hasPath) {
      builder.command().add("--append-server-path");
    }
    if (kubeconfigs.size() == 1) {
      builder.command().add("--kubeconfig=" + kubeconfigs.get(0));
    } else {
      builder
          .environment()
          .put(
              "KUBECONFIG",
              kubeconfigs.stream().map(Path::toString).collect(joining(File.pathSeparator)));
    }
    builder.redirectInput(mayPrompt ? Redirect.INHERIT : Redirect.PIPE);
    builder.redirectError(mayPrompt ? Redirect.INHERIT : Redirect.to(log.toFile()));
    try {
      process = builder.start();
    } catch (IOException e) {
      FileUtils.deleteQuietly(folder.toFile());
      throw e;
    }
    Runtime.getRuntime().addShutdownHook(onExit);
    process.getOutputStream().close();
    if (process.inputReader(UTF_8).lines().noneMatch(line -> line.contains("Starting to serve"))) {
      String said = mayPrompt ? "see above" : new String(Files.readAllBytes(log), UTF_8);
      close();
      throw new IOException(said.strip().replaceAll("\\s+", " "));
    }
  }

  @Override
  public Future<Reply> get(String path, String accept) {
    FutureTask<Reply> reply = new FutureTask<>(() -> exchange(path, accept));
    Thread thread = new Thread(reply, "gpusweep-kubectl");
    thread.setDaemon(true);
    thread.start();
    return reply;
  }

  /** No HTTP client at hand speaks over a Unix socket. In HTTP/1.0 an answer is all that comes. */
  private Reply exchange(String path, String accept) throws IOException {
    String request =
        "GET /" + path + " HTTP/1.0\r\nHost: localhost\r\nAccept: " + accept + "\r\n\r\n";
    try (SocketChannel socket =
        SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve("api")))) {
      Channels.newOutputStream(socket).write(request.getBytes(UTF_8));
      String[] answer =
          new String(Channels.newInputStream(socket).readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      if (answer.length < 2) {
        throw new IOException("kubectl broke off its answer");
      }
      int status = Integer.parseInt(find("^HTTP/\\S+ (\\d+)", answer[0]));
      // kubectl's own faults are plain text; the server's are JSON.
      if (status == 500 && find("^Content-Type: (.*)", answer[0]).startsWith("text/plain")) {
        throw new IOException(answer[1].strip());
      }
      return new Reply(status, find("^Retry-After: (.*)", answer[0]), answer[1]);
    }
  }

  private static String find(String line, String head) {
    Matcher found = Pattern.compile("(?im)" + line).matcher(head);
    return found.find() ? found.group(1) : "";
  }

  /** A person may have to log in. Otherwise kubectl gives up first, and says why. */
  @Override
  public Duration firstPatience() {
    return Duration.ofMinutes(mayPrompt ? 15 : 1);
  }

  private void stop() {
    List<ProcessHandle> plugins = process.descendants().toList();
    process.destroyForcibly();
    plugins.forEach(ProcessHandle::destroy);
    FileUtils.deleteQuietly(folder.toFile());
  }

  @Override
  public void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }
}
