package org.gpusweep.input.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadTest {
  private static final byte[] BODY = "a,b\n1,2\n".getBytes(UTF_8);
  private static final Download.Item ITEM =
      new Download.Item("sub/f.csv", "deep/f.csv", Source.ofBytes("f", BODY).digest());
  private static final Duration PATIENT = Duration.ofSeconds(30);

  @TempDir Path folder;

  private static HttpHandler serving(String path) {
    return exchange ->
        Mirror.answer(exchange, exchange.getRequestURI().getPath().equals(path) ? 200 : 404, BODY);
  }

  private void assertRefused(HttpHandler handler, Duration timeout, String cause)
      throws IOException {
    try (Mirror mirror = new Mirror(handler)) {
      assertThatThrownBy(() -> new Download(mirror.url(), timeout).fetch(ITEM, folder))
          .isInstanceOf(InputException.class)
          .hasMessageStartingWith("cannot download " + mirror.url() + "/deep/f.csv: " + cause);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFileIsFetchedOnceAndAgainOnlyIfItIsDamaged() throws IOException {
    try (Mirror mirror = new Mirror(serving("/base/deep/f.csv"))) {
      Download download = new Download(mirror.url() + "/base", PATIENT);
      assertThat(download.fetch(ITEM, folder)).isTrue();
      assertThat(download.fetch(ITEM, folder)).isFalse();
      assertThat(mirror.requests()).isEqualTo(1);
      Files.writeString(folder.resolve(ITEM.name()), "a,b\n");
      assertThat(download.fetch(ITEM, folder)).isTrue();
    }
    assertThat(folder.resolve(ITEM.name())).hasBinaryContent(BODY);
    assertThat(folder.resolve("sub").toFile().list()).containsExactly("f.csv");
  }

  @Test
  void aFetchedFolderServesAsAMirror() throws IOException {
    try (Mirror mirror = new Mirror(serving("/sub/f.csv"))) {
      new Download(mirror.url() + "/", PATIENT).fetch(ITEM, folder.resolve("a"));
    }
    new Download(folder.resolve("a").toUri().toString(), PATIENT).fetch(ITEM, folder.resolve("b"));
    assertThat(folder.resolve("b/sub/f.csv")).hasBinaryContent(BODY);
  }

  @Test
  void aPassingFailureIsTriedAgain() throws IOException {
    AtomicInteger calls = new AtomicInteger();
    try (Mirror mirror =
        new Mirror(each -> Mirror.answer(each, calls.incrementAndGet() == 1 ? 503 : 200, BODY))) {
      assertThat(new Download(mirror.url(), PATIENT).fetch(ITEM, folder)).isTrue();
    }
  }

  @Test
  void aFailedDownloadIsNamedAndLeavesNothing() throws IOException {
    assertRefused(serving("/elsewhere"), PATIENT, "not found");
    assertRefused(each -> Mirror.answer(each, 200, new byte[8]), PATIENT, "its SHA-256 is ");
    assertRefused(each -> {}, Duration.ofMillis(100), "");
    assertRefused(
        each -> {
          each.sendResponseHeaders(200, BODY.length);
          each.getResponseBody().write(BODY, 0, 3);
          each.getResponseBody().flush();
          throw new IOException("the server breaks off");
        },
        PATIENT,
        "the connection closed before the end");
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNoOther() throws IOException {
    Path file = Files.writeString(folder.resolve("f"), "old");
    WholeFile.Contents failing =
        out -> {
          out.write(BODY);
          throw new IOException("No space left on device");
        };
    assertThatThrownBy(() -> WholeFile.write(file, failing))
        .hasMessage(file + ": cannot be written: No space left on device");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("f");
  }

  @Test
  void theProxyOfTheEnvironmentIsChosenUnlessTheHostIsExempt() {
    URI target = URI.create("https://files.example.org/x");
    assertThat(Download.proxyFor(target, Map.of("HTTPS_PROXY", "http://127.0.0.1:3128")))
        .contains(
            new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved("127.0.0.1", 3128)));
    assertThat(
            Download.proxyFor(target, Map.of("https_proxy", "p:1", "no_proxy", "a, example.org")))
        .isEmpty();
    assertThat(Download.proxyFor(target, Map.of("https_proxy", "p:1", "no_proxy", "ample.org")))
        .isPresent();
  }
}
