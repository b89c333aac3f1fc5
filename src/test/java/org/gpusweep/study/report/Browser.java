package org.gpusweep.study.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.gpusweep.testing.Programs;

/** Headless Chromium with no network, driven through ChromeDriver on 127.0.0.1. */
final class Browser {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Process driver;
  private String address;

  Browser(Path scratch) throws IOException, InterruptedException {
    Map<String, Object> options =
        Map.of("binary", Programs.find("chromium").toString(), "args", flags(scratch));
    int port = Programs.freePort();
    address = "http://127.0.0.1:" + port + "/session";
    driver =
        new ProcessBuilder(Programs.find("chromedriver").toString(), "--port=" + port)
            .redirectErrorStream(true)
            .redirectOutput(scratch.resolve("chromedriver.log").toFile())
            .start();
    try {
      Map<String, Object> wanted =
          Map.of("goog:chromeOptions", options, "goog:loggingPrefs", Map.of("browser", "ALL"));
      address += "/" + startSession(wanted).get("sessionId").asText();
      post(
          "/chromium/network_conditions",
          Map.of("network_conditions", Map.of("offline", true, "latency", 0, "throughput", 0)));
    } catch (IOException | InterruptedException | AssertionError e) {
      Programs.kill(driver);
      throw e;
    }
  }

  private static List<String> flags(Path scratch) {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--window-size=1200,900",
                "--user-data-dir=" + scratch.resolve("profile")));
    if (new UnixSystem().getUid() == 0) {
      flags.add("--no-sandbox"); // Chromium does not start as root without it.
    }
    return flags;
  }

  private JsonNode startSession(Map<String, Object> wanted)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        return post("", Map.of("capabilities", Map.of("alwaysMatch", wanted)));
      } catch (ConnectException notListeningYet) {
        if (!driver.isAlive() || System.nanoTime() > deadline) {
          throw notListeningYet;
        }
        Thread.sleep(100);
      }
    }
  }

  void open(Path page) throws IOException, InterruptedException {
    post("/url", Map.of("url", page.toUri().toString()));
  }

  /** A WebDriver command without arguments, such as {@code back} or {@code refresh}. */
  void command(String name) throws IOException, InterruptedException {
    post("/" + name, Map.of());
  }

  void visit(String url) throws IOException, InterruptedException {
    post("/url", Map.of("url", url));
  }

  /** A command of the DevTools protocol. */
  void devTools(String name, Map<String, Object> parameters)
      throws IOException, InterruptedException {
    post("/goog/cdp/execute", Map.of("cmd", name, "params", parameters));
  }

  /** Presses and releases a key, as WebDriver codes it. */
  void press(String key) throws IOException, InterruptedException {
    List<Map<String, String>> strokes =
        List.of(Map.of("type", "keyDown", "value", key), Map.of("type", "keyUp", "value", key));
    post(
        "/actions",
        Map.of("actions", List.of(Map.of("type", "key", "id", "keys", "actions", strokes))));
    settle();
  }

  /** Waits for the events that the last action has queued. */
  void settle() throws IOException, InterruptedException {
    run("return new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
  }

  /** Runs a function's body in the page, and gives what it returns. */
  JsonNode run(String script, Object... arguments) throws IOException, InterruptedException {
    return post("/execute/sync", Map.of("script", script, "args", List.of(arguments)));
  }

  /** Everything on the console since the last call, uncaught errors and refused loads included. */
  List<String> console() throws IOException, InterruptedException {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  void quit() throws IOException, InterruptedException {
    try {
      send(HttpRequest.newBuilder(URI.create(address)).DELETE());
    } finally {
      Programs.kill(driver);
    }
  }

  private JsonNode post(String path, Object body) throws IOException, InterruptedException {
    return send(
        HttpRequest.newBuilder(URI.create(address + path))
            .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body))));
  }

  private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(
            request.version(HttpClient.Version.HTTP_1_1).timeout(PATIENCE).build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new AssertionError("ChromeDriver answered: " + response.body());
    }
    return JSON.readTree(response.body()).get("value");
  }
}
