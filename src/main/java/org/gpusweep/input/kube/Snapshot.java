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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Tree;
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

  private static final ApiResource DEFINITIONS =
      new ApiResource(
          "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");

  private final ApiServer server;
  private final SnapshotFile file;
  private final Warnings warnings = new Warnings();
  private final List<String> forbidden = new ArrayList<>();
  private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
  private final ObjectMapper json = new ObjectMapper();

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
    try (ApiServer server = Kubeconfig.connect(kubeconfigs, context);
        SnapshotFile file = new SnapshotFile(out)) {
      for (Path kubeconfig : kubeconfigs) {
        if (Files.exists(out) && Files.exists(kubeconfig) && Files.isSameFile(out, kubeconfig)) {
          throw new IOException("it is the kubeconfig");
        }
      }
      return new Snapshot(server, file).copy();
    } catch (IOException | UncheckedIOException e) {
      String cause =
          e instanceof NoSuchFileException
              ? "its folder does not exist"
              : e instanceof AccessDeniedException ? "permission denied" : ApiServer.cause(e);
      throw new InputException(out + ": cannot be written: " + cause, e);
    }
  }

  private Summary copy() throws IOException {
    Arrays.stream(Kind.values())
        .filter(kind -> !kind.isCustom())
        .forEach(kind -> copy(ApiResource.of(kind), kind));
    for (ApiResource resource : customResources()) {
      Kind kind = Kind.of(resource.kind(), resource.apiVersion());
      if (kind != null) {
        copy(resource, kind);
      } else if (!OtherKinds.isHarmless(resource.apiVersion(), resource.kind())) {
        warnOf(resource);
      }
    }
    OtherKinds.INFLUENTIAL.forEach(this::warnOf);
    if (!forbidden.isEmpty()) {
      warnings.add(
          "the snapshot has no "
              + String.join(", ", new LinkedHashSet<>(forbidden))
              + ": listing them is forbidden");
    }
    file.finish(warnings.toList());
    int nodes = counts.getOrDefault(Kind.NODE, 0);
    int pods = counts.getOrDefault(Kind.POD, 0);
    int all = counts.values().stream().mapToInt(Integer::intValue).sum();
    return new Summary(server.url(), nodes, pods, all - nodes - pods, warnings.toList());
  }

  /**
   * Those that the cluster defines. Who may not list the definitions can try those that are read.
   */
  private List<ApiResource> customResources() {
    List<ApiResource> found = new ArrayList<>();
    int status =
        list(DEFINITIONS, false, found::clear, definition -> served(definition.get("spec"), found))
            .status();
    if (status != OK) {
      Arrays.stream(Kind.values()).filter(Kind::isCustom).map(ApiResource::of).forEach(found::add);
      warnings.add(
          "the snapshot cannot tell of custom resources that are not read: listing "
              + DEFINITIONS.plural()
              + " failed ("
              + status
              + ")");
    }
    return found;
  }

  /**
   * Adds the version in which its objects are stored, for which no conversion webhook is called.
   */
  private static void served(Tree definition, List<ApiResource> found) {
    definition.get("versions").items().stream()
        .filter(version -> version.get("served").flag(false))
        .max(Comparator.comparing(version -> version.get("storage").flag(false)))
        .map(version -> definition.get("group").text() + "/" + version.get("name").text())
        .ifPresent(
            version ->
                found.add(
                    new ApiResource(
                        version,
                        definition.at("names", "kind").text(),
                        definition.at("names", "plural").text())));
  }

  private void copy(ApiResource resource, Kind kind) {
    long start = file.position();
    ManifestBinder binder = new ManifestBinder(warnings);
    Runnable forget =
        () -> {
          file.rewind(start);
          counts.remove(kind);
        };
    Consumer<Tree> add =
        object -> {
          Item item = binder.bind(object, kind);
          if (item != null) {
            counts.merge(kind, 1, Integer::sum);
            file.add(item);
          }
        };
    ApiServer.Answer answer = list(resource, false, forget, add);
    int status = answer.status();
    boolean isExtra = kind.isCustom() || kind.isOfDevices();
    boolean mayLack = isExtra || status == FORBIDDEN || status == NOT_FOUND;
    if (status != OK && (kind == Kind.NODE || kind == Kind.POD || !mayLack)) {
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
    if (isExtra) {
      noteOfExtra(resource, status);
    } else if (status != OK) {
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

  /** Gives the warning that a dump with these objects would give. Only their names are read. */
  private void warnOf(ApiResource resource) {
    Consumer<Tree> warn =
        object -> OtherKinds.skip(object, resource.apiVersion(), resource.kind(), warnings);
    noteOfExtra(resource, list(resource, true, () -> {}, warn).status());
  }

  /** For a kind that a cluster need not have, and that few users may list. */
  private void noteOfExtra(ApiResource resource, int status) {
    if (status == FORBIDDEN) {
      forbidden.add(resource.plural());
    } else if (status != OK && status != NOT_FOUND) {
      warnings.add(
          "the snapshot cannot tell of "
              + resource.plural()
              + ": listing them failed ("
              + status
              + ")");
    }
  }

  /**
   * Gives the last answer. Pages of two listings do not add up to one state, so an expired token
   * starts the kind anew.
   *
   * @param forget undoes what was done for the objects of a listing that failed
   */
  private ApiServer.Answer list(
      ApiResource kind, boolean namesOnly, Runnable forget, Consumer<Tree> action) {
    for (int listing = 0; listing < MAX_LISTINGS; listing++) {
      ApiServer.Answer last = pages(kind, namesOnly, action);
      if (last.status() == UNAUTHORIZED) {
        throw new InputException(
            server.url() + ": the server does not accept the kubeconfig's credentials (401)");
      }
      if (last.status() != OK) {
        forget.run();
      }
      if (last.status() != EXPIRED) {
        return last;
      }
    }
    throw new InputException(
        server.url() + ": the list of " + kind.plural() + " expired " + MAX_LISTINGS + " times");
  }

  /** Gives the last answer, which is that of the last page unless one was refused. */
  private ApiServer.Answer pages(ApiResource kind, boolean namesOnly, Consumer<Tree> action) {
    String token = "";
    while (true) {
      ApiServer.Answer answer = server.page(kind, token, namesOnly);
      if (answer.status() != OK) {
        return answer;
      }
      Source page = Source.ofBytes(server.url() + kind.path(), answer.body().getBytes(UTF_8));
      String next = continueToken(answer.body(), page);
      Documents.forEachObject(page, (object, word) -> action.accept(object));
      if (next.isEmpty()) {
        return answer;
      }
      if (next.equals(token)) {
        throw new InputException(page.label() + ": the server gave the same page twice");
      }
      token = next;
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
