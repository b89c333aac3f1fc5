package org.gpusweep.input.data;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/** Copies small files from a server into a folder. Only bytes with the right digest are saved. */
public final class Download {
  private static final int MAX_BYTES = 16 << 20;
  private static final int ATTEMPTS = 3;
  private static final Duration PAUSE = Duration.ofMillis(200);

  /**
   * A file to fetch.
   *
   * @param name its path in the folder, and on a mirror that serves such a folder
   * @param remotePath its path below the base URL
   */
  public record Item(String name, String remotePath, String sha256) {}

  private final String base;
  private final Optional<Proxy> proxy;
  private final int timeoutMs;

  /** The timeout is for connecting, and for each wait for more bytes. */
  public Download(String baseUrl, Duration timeout) {
    URI uri = parse(baseUrl);
    base = baseUrl.endsWith("/") ? baseUrl : baseUrl + "/";
    proxy = proxyFor(uri, System.getenv());
    timeoutMs = Math.toIntExact(timeout.toMillis());
  }

  /** Makes sure that the folder has the file; false if it had it already. */
  public boolean fetch(Item item, Path folder) {
    Path file = folder.resolve(item.name());
    if (Files.isRegularFile(file) && Source.of(file).digest().equals(item.sha256())) {
      return false;
    }
    String url = base + item.remotePath();
    try {
      byte[] bytes;
      try {
        bytes = checked(url, item);
      } catch (FileNotFoundException e) {
        bytes = checked(base + item.name(), item);
      }
      byte[] whole = bytes;
      WholeFile.write(file, out -> out.write(whole));
      return true;
    } catch (IOException e) {
      throw new InputException(
          ("cannot download " + url + ": " + cause(e))
              + "; run the command again to go on, or name a mirror with --base-url",
          e);
    }
  }

  private static String cause(IOException failure) {
    if (failure instanceof FileNotFoundException) {
      return "not found";
    }
    return (failure instanceof UnknownHostException ? "unknown host " : "") + failure.getMessage();
  }

  private byte[] checked(String url, Item item) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        byte[] bytes = get(URI.create(url).toURL());
        String digest = Source.ofBytes(url, bytes).digest();
        if (!digest.equals(item.sha256())) {
          throw new IOException("its SHA-256 is " + digest + ", not " + item.sha256());
        }
        return bytes;
      } catch (IOException e) {
        if (attempt == ATTEMPTS || e instanceof FileNotFoundException) {
          throw e;
        }
        pause(attempt);
      }
    }
  }

  private static void pause(int attempt) throws IOException {
    try {
      Thread.sleep(PAUSE.toMillis() * attempt);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }

  private byte[] get(URL url) throws IOException {
    URLConnection connection =
        proxy.isPresent() ? url.openConnection(proxy.get()) : url.openConnection();
    connection.setConnectTimeout(timeoutMs);
    connection.setReadTimeout(timeoutMs);
    if (connection instanceof HttpURLConnection http) {
      int status = http.getResponseCode();
      if (status != HttpURLConnection.HTTP_OK) {
        http.disconnect();
        throw status == HttpURLConnection.HTTP_NOT_FOUND
            ? new FileNotFoundException(url.toString())
            : new IOException("the server answered with status " + status);
      }
    }
    try (InputStream in = connection.getInputStream()) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is far larger than the expected file");
      }
      if (bytes.length < connection.getContentLengthLong()) {
        throw new IOException("the connection closed before the end of the file");
      }
      return bytes;
    }
  }

  private static URI parse(String baseUrl) {
    try {
      URI uri = new URI(baseUrl);
      boolean web = "http".equals(uri.getScheme()) || "https".equals(uri.getScheme());
      if (web ? uri.getHost() != null && uri.getPort() <= 0xFFFF : baseUrl.startsWith("file:/")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      throw new InputException(Text.quote(baseUrl) + " is not a URL: " + e.getReason(), e);
    }
    throw new InputException(Text.quote(baseUrl) + " is not an http, https or file URL");
  }

  /** The proxy that {@code https_proxy} and {@code no_proxy} name, which the JDK does not read. */
  static Optional<Proxy> proxyFor(URI target, Map<String, String> environment) {
    String address = variable(environment, "https_proxy");
    if (address.isEmpty() || !target.getScheme().equals("https")) {
      return Optional.empty();
    }
    String host = "." + target.getHost();
    for (String exempt : List.of(variable(environment, "no_proxy").split("[,\\s]+", 0))) {
      if (exempt.equals("*") || host.endsWith(exempt.startsWith(".") ? exempt : "." + exempt)) {
        return Optional.empty();
      }
    }
    try {
      URI proxy = URI.create(address.contains("://") ? address : "http://" + address);
      int port = proxy.getPort() < 0 ? 80 : proxy.getPort();
      return Optional.of(
          new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), port)));
    } catch (IllegalArgumentException e) {
      // The value may hold a password, so neither it nor the cause is shown.
      throw new InputException("https_proxy is not of the form http://HOST:PORT");
    }
  }

  private static String variable(Map<String, String> environment, String name) {
    return environment.getOrDefault(
        name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""));
  }
}
