package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.gpusweep.model.InputException;

/** Asks an API server for pages of lists, and for nothing else. */
final class ApiServer implements AutoCloseable {
  private static final int PAGE_SIZE = 500;
  private static final String METADATA_ONLY =
      "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
  private static final int MAX_THROTTLED = 20;
  private static final int MAX_FAILED = 3;
  private static final long FIRST_PAUSE_MS = 250;
  private static final long MAX_PAUSE_MS = 60_000;

  /** A server that says nothing at first is taken as unreachable; later, as busy. */
  private static final Duration FIRST_PATIENCE = Duration.ofSeconds(10);

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final String url;
  private final KubernetesClient client;
  private boolean answered;

  /** An HTTP status and the body that came with it. */
  record Answer(int status, String body) {}

  ApiServer(Config config) {
    url = config.getMasterUrl();
    try {
      client =
          new KubernetesClientBuilder()
              .withConfig(config)
              // On a 404 this would ask for the kind under other groups' paths.
              .withHttpClientBuilderConsumer(
                  http -> http.addOrReplaceInterceptor("BACKWARDS", null))
              .build();
    } catch (RuntimeException e) {
      throw new InputException(url + ": the kubeconfig's settings cannot be used: " + cause(e), e);
    }
  }

  String url() {
    return url;
  }

  /**
   * One page, after waiting out throttling and passing faults.
   *
   * @param token the page before's {@code continue}, or empty for the first
   * @param namesOnly whether to ask for the objects' metadata alone
   */
  Answer page(ApiResource kind, String token, boolean namesOnly) {
    String query = token.isEmpty() ? "" : "&continue=" + URLEncoder.encode(token, UTF_8);
    String address = url + kind.path() + "?limit=" + PAGE_SIZE + query;
    try {
      for (int attempt = 1; ; attempt++) {
        long pauseMs = FIRST_PAUSE_MS << Math.min(attempt - 1, 5);
        try {
          HttpResponse<byte[]> response = get(address, namesOnly);
          int status = response.code();
          answered = true;
          if (attempt >= (status == 429 ? MAX_THROTTLED : status >= 500 ? MAX_FAILED : 0)) {
            byte[] body = requireNonNullElse(response.body(), new byte[0]);
            return new Answer(status, new String(body, UTF_8));
          }
          String asked = Item.text(response.header("Retry-After"));
          pauseMs = asked.matches("\\d{1,6}") ? 1000 * Long.parseLong(asked) : pauseMs;
        } catch (ExecutionException | TimeoutException | RuntimeException e) {
          if (!answered || attempt >= MAX_FAILED) {
            throw new InputException(url + ": cannot reach the API server: " + cause(e), e);
          }
        }
        Thread.sleep(Math.min(pauseMs, MAX_PAUSE_MS));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InputException(url + ": interrupted", e);
    }
  }

  private HttpResponse<byte[]> get(String address, boolean namesOnly)
      throws InterruptedException, ExecutionException, TimeoutException {
    long patienceMs = (answered ? PATIENCE : FIRST_PATIENCE).toMillis();
    HttpClient http = client.getHttpClient();
    HttpRequest request =
        http.newHttpRequestBuilder()
            .uri(address)
            .header("Accept", (namesOnly ? METADATA_ONLY + ", " : "") + "application/json")
            .timeout(patienceMs, TimeUnit.MILLISECONDS)
            .build();
    return http.sendAsync(request, byte[].class).get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The first line of the innermost failure, which says most. */
  static String cause(Throwable failure) {
    Throwable inner = failure;
    while (inner.getCause() != null) {
      inner = inner.getCause();
    }
    if (inner instanceof TimeoutException) {
      return "no answer in time";
    }
    return requireNonNullElse(inner.getMessage(), inner.toString()).lines().findFirst().orElse("");
  }

  @Override
  public void close() {
    client.close();
  }
}
