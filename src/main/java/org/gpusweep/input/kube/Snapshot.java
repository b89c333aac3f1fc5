package org.gpusweep.input.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.jspecify.annotations.Nullable;

/** Copies what bears on scheduling from a live cluster into one file. */
public final class Snapshot {
  private static final int MAX_LISTINGS = 5;
  private static final int OK = 200;
  private static final int UNAUTHORIZED = 401;
  private static final int FORBIDDEN = 403;
  private static final int NOT_FOUND = 404;
  private static final int EXPIRED = 410;

  private final ApiServer server;
  private final SnapshotFile file;
  private final Warnings warnings = new Warnings();
  private final ManifestBinder binder = new ManifestBinder(warnings);
  private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
  private final ObjectMapper json = new ObjectMapper();
  private boolean hasGangs;

  /**
   * What was written.
   *
   * @param others the objects that are neither nodes nor pods
   * @param warnings also in the file, from which they reach every result
   */
  public record Summary(String server, int nodes, int pods, int others, List<String> warnings) {}

  private Snapshot(ApiServer server, SnapshotFile file) {
    this.server = server;
    this.file = file;
  }

  /** The files that kubectl would use, given the value of {@code KUBECONFIG}. */
  public static List<Path> kubeconfigs(@Nullable String variable, Path home) {
    List<Path> files =
        Arrays.stream(Item.text(variable).split(File.pathSeparator, -1))
            .filter(name -> !name.isEmpty())
            .map(Path::of)
            .toList();
    return files.isEmpty() ? List.of(home.resolve(".kube").resolve("config")) : files;
  }

  /**
   * Lists the cluster and writes the snapshot. After a failure, {@code out} is as it was before.
   *
   * @param context null for the current one
   */
  public static Summary write(List<Path> kubeconfigs, @Nullable String context, Path out) {
    var config = Kubeconfig.load(kubeconfigs, context);
    try (SnapshotFile file = new SnapshotFile(out);
        ApiServer server = new ApiServer(config)) {
      for (Path kubeconfig : kubeconfigs) {
        if (Files.exists(out) && Files.exists(kubeconfig) && Files.isSameFile(out, kubeconfig)) {
          throw new IOException("it is the kubeconfig");
        }
      }
      return new Snapshot(server, file).copy();
    } catch (IOException e) {
      String cause =
          e instanceof NoSuchFileException
              ? "its folder does not exist"
              : e instanceof AccessDeniedException ? "permission denied" : ApiServer.cause(e);
      throw new InputException(out + ": cannot be written: " + cause, e);
    }
  }

  private Summary copy() throws IOException {
    for (Kind kind : Kind.values()) {
      // Few may list custom resources, so they are asked for only when a pod needs them.
      if (hasGangs || !kind.isPodGroup()) {
        copy(kind);
      }
    }
    file.finish(warnings.toList());
    int nodes = counts.getOrDefault(Kind.NODE, 0);
    int pods = counts.getOrDefault(Kind.POD, 0);
    int all = counts.values().stream().mapToInt(Integer::intValue).sum();
    return new Summary(server.url(), nodes, pods, all - nodes - pods, warnings.toList());
  }

  /** Pages of two listings do not add up to one state, so an expired token starts the kind anew. */
  private void copy(Kind kind) throws IOException {
    long start = file.position();
    for (int listing = 0; listing < MAX_LISTINGS; listing++) {
      ApiServer.Answer last = list(kind);
      if (last.status() == OK) {
        return;
      }
      file.rewind(start);
      counts.remove(kind);
      if (last.status() != EXPIRED) {
        refused(kind, last);
        return;
      }
    }
    throw new InputException(
        server.url() + ": the list of " + kind.plural + " expired " + MAX_LISTINGS + " times");
  }

  /** Gives the last answer, which is that of the last page unless one was refused. */
  private ApiServer.Answer list(Kind kind) throws IOException {
    String token = "";
    while (true) {
      ApiServer.Answer answer = server.page(kind, token);
      if (answer.status() != OK) {
        return answer;
      }
      Source page = Source.ofBytes(server.url() + kind.path(), answer.body().getBytes(UTF_8));
      String next = continueToken(answer.body(), page);
      try {
        Documents.forEachObject(page, (object, word) -> add(binder.bind(object, kind)));
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
      if (next.isEmpty()) {
        return answer;
      }
      if (next.equals(token)) {
        throw new InputException(page.label() + ": the server gave the same page twice");
      }
      token = next;
    }
  }

  private void add(Item item) {
    counts.merge(item.kind(), 1, Integer::sum);
    hasGangs |=
        item.kind() == Kind.POD && !PodTemplate.gang(item.metadata(), item).name().isEmpty();
    try {
      file.add(item);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String continueToken(String body, Source page) {
    Envelope envelope = envelope(body);
    if (envelope == null || !Item.text(envelope.kind()).endsWith("List")) {
      throw new InputException(page.label() + ": the answer is not a Kubernetes list");
    }
    JsonNode metadata = envelope.metadata();
    return metadata == null ? "" : metadata.path("continue").asText("");
  }

  private void refused(Kind kind, ApiServer.Answer answer) {
    int status = answer.status();
    if (status == UNAUTHORIZED) {
      throw new InputException(
          server.url() + ": the server does not accept the kubeconfig's credentials (401)");
    }
    if (kind == Kind.NODE || kind == Kind.POD || (status != FORBIDDEN && status != NOT_FOUND)) {
      Envelope envelope = envelope(answer.body());
      String said = envelope == null ? "" : Item.text(envelope.message());
      throw new InputException(
          "%s: cannot list %s (%s)%s"
              .formatted(
                  server.url(),
                  kind.plural,
                  status,
                  said.isEmpty() ? "" : ": " + said.replaceAll("\\s+", " ")));
    }
    if (status == FORBIDDEN || !kind.isPodGroup()) {
      warnings.add(
          "the snapshot has no %s of %s: %s"
              .formatted(
                  kind.plural,
                  kind.apiVersion,
                  status == FORBIDDEN
                      ? "listing them is forbidden"
                      : "the server has no such kind"));
    }
  }

  /** A list or a failure's status, without any items. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  record Envelope(@Nullable String kind, @Nullable JsonNode metadata, @Nullable String message) {}

  private @Nullable Envelope envelope(String body) {
    try {
      return json.readValue(body, Envelope.class);
    } catch (IOException notJson) {
      return null;
    }
  }
}
