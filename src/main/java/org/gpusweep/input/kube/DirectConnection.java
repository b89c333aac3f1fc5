package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.gpusweep.model.InputException;

/** Talks to the server with fabric8, for machines without kubectl. */
final class DirectConnection implements Connection {
  private final String url;
  private final KubernetesClient client;

  DirectConnection(Config config) {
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
      throw new InputException(
          url
              + ": the kubeconfig's settings cannot be used without kubectl on the PATH: "
              + ApiServer.cause(e),
          e);
    }
  }

  @Override
  public Future<Reply> get(String path, String accept) {
    HttpClient http = client.getHttpClient();
    HttpRequest request =
        http.newHttpRequestBuilder()
            .uri(url + path)
            .header("Accept", accept)
            .timeout(ApiServer.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
            .build();
    return http.sendAsync(request, byte[].class)
        .thenApply(
            response ->
                new Reply(
                    response.code(),
                    Item.text(response.header("Retry-After")),
                    new String(requireNonNullElse(response.body(), new byte[0]), UTF_8)));
  }

  @Override
  public Duration firstPatience() {
    return Duration.ofSeconds(10);
  }

  @Override
  public void close() {
    client.close();
  }
}
