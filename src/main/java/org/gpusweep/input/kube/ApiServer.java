package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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

  static final Duration PATIENCE = Duration.ofMinutes(2);

  private final String url;
  private final Connection connection;
  private boolean answered;

  /** An HTTP status and the body that came with it. */
  record Answer(int status, String body) {}

  ApiServer(String url, Connection connection) {
    this.url = url;
    this.connection = connection;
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
    String path = kind.path() + "?limit=" + PAGE_SIZE + query;
    String accept = (namesOnly ? METADATA_ONLY + ", " : "") + "application/json";
    try {
      for (int attempt = 1; ; attempt++) {
        long pauseMs = FIRST_PAUSE_MS << Math.min(attempt - 1, 5);
        try {
          // A server that says nothing at first is taken as unreachable; later, as busy.
          long patienceMs = (answered ? PATIENCE : connection.firstPatience()).toMillis();
          Connection.Reply reply =
              connection.get(path, accept).get(patienceMs, TimeUnit.MILLISECONDS);
          int status = reply.status();
          answered = true;
          if (attempt >= (status == 429 ? MAX_THROTTLED : status >= 500 ? MAX_FAILED : 0)) {
            return new Answer(status, reply.body());
          }
          String asked = reply.retryAfter();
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
    connection.close();
  }
}
