package org.gpusweep.input.kube;

import java.time.Duration;
import java.util.concurrent.Future;

/** A way to send GET requests to an API server. */
interface Connection extends AutoCloseable {
  /** {@code retryAfter} is that header's value, or empty. */
  record Reply(int status, String retryAfter, String body) {}

  /** The path has no leading slash. */
  Future<Reply> get(String path, String accept);

  /** How long the first request may take. */
  Duration firstPatience();

  @Override
  void close();
}
