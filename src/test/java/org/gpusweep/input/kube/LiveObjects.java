package org.gpusweep.input.kube;

import static org.gpusweep.input.kube.Samples.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.gpusweep.input.text.Source;
import org.gpusweep.input.text.Text;
import org.gpusweep.testing.ControlPlane;

/**
 * Puts the objects of a dump into a real API server, as far as it takes them, and takes them out.
 */
final class LiveObjects {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final ControlPlane plane;
  private final Map<String, String> uids = new ConcurrentHashMap<>();
  private final Set<String> collections = ConcurrentHashMap.newKeySet();
  private final Map<String, String> versions = new HashMap<>();

  LiveObjects(ControlPlane plane) {
    this.plane = plane;
  }

  /** Owners go before what they own, and quotas after the pods that they count. */
  void add(Source source) {
    List<ObjectNode> objects = new ArrayList<>();
    for (Source file : source.isFolder() ? source.walk() : List.of(source)) {
      try (MappingIterator<ObjectNode> documents =
          (file.fileName().endsWith(".json") ? JSON : new YAMLMapper())
              .readerFor(ObjectNode.class)
              .readValues(Text.read(file))) {
        for (ObjectNode document : documents.readAll()) {
          (document.has("items") ? document.get("items") : List.<JsonNode>of(document))
              .forEach(item -> objects.add((ObjectNode) item));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    objects.forEach(this::prepareFor);
    objects.stream()
        .collect(Collectors.groupingBy(LiveObjects::turnOf, TreeMap::new, Collectors.toList()))
        .values()
        .forEach(turn -> turn.parallelStream().forEach(this::create));
  }

  void clear() {
    collections.forEach(
        path ->
            plane
                .client()
                .raw(path + "?gracePeriodSeconds=0&propagationPolicy=Background", "DELETE", null));
    collections.clear();
    // No controller runs that would lift a claim's protection.
    List<HasMetadata> claims =
        new ArrayList<>(plane.client().persistentVolumeClaims().inAnyNamespace().list().getItems());
    claims.addAll(
        plane
            .client()
            .genericKubernetesResources(Kind.DEVICE_CLAIM.apiVersion, Kind.DEVICE_CLAIM.word)
            .inAnyNamespace()
            .list()
            .getItems());
    for (HasMetadata claim : claims) {
      plane
          .client()
          .resource(claim)
          .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\":{\"finalizers\":null}}");
    }
  }

  /** The custom kinds that were defined, as kubectl names them. */
  Set<String> customResources() {
    return versions.keySet();
  }

  private static int turnOf(ObjectNode object) {
    int late = List.of("ReplicaSet", "Pod", "ResourceQuota").indexOf(object.get("kind").asText());
    return late >= 0 ? 2 + late : object.get("metadata").has("ownerReferences") ? 1 : 0;
  }

  private static ApiResource resourceOf(ObjectNode object) {
    String word = object.get("kind").asText();
    String version = object.get("apiVersion").asText();
    Kind kind = Kind.of(word, version);
    return new ApiResource(
        version, word, kind == null ? word.toLowerCase(Locale.ROOT) + "s" : kind.plural);
  }

  private static String namespaceOf(ObjectNode object) {
    Kind kind = Kind.of(object.get("kind").asText(), object.get("apiVersion").asText());
    return object
        .get("metadata")
        .path("namespace")
        .asText(kind != null && kind.isNamespaced() ? "default" : "");
  }

  /** Makes its namespace, and for a custom kind a definition that takes any field. */
  private void prepareFor(ObjectNode object) {
    String namespace = namespaceOf(object);
    if (!namespace.isEmpty()
        && uids.putIfAbsent(namespace, "") == null
        && plane.client().namespaces().withName(namespace).get() == null) {
      plane.client().resource("---\n" + object("Namespace", namespace, "spec: {}")).create();
    }
    ApiResource kind = resourceOf(object);
    String group = Kind.groupOf(kind.apiVersion());
    String name = kind.plural() + "." + group;
    if (group.contains(".")
        && !group.endsWith(".k8s.io")
        && !kind.apiVersion().equals(versions.put(name, kind.apiVersion()))) {
      String definition =
          """
          ---
          {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s},
           spec: {group: %s, scope: %s, names: {kind: %s, plural: %s}, versions: [{name: %s, served: true,
            storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}"""
              .formatted(
                  name,
                  group,
                  namespace.isEmpty() ? "Cluster" : "Namespaced",
                  kind.kind(),
                  kind.plural(),
                  kind.apiVersion().substring(group.length() + 1));
      // One version is served at a time, as nothing here converts between them.
      plane.client().resource(definition).delete();
      plane.await(name, () -> plane.client().resource(definition).get() == null);
      plane.client().resource(definition).create();
      plane.await(name, () -> plane.client().raw("/" + kind.path()) != null);
    }
  }

  private void create(ObjectNode object) {
    ApiResource kind = resourceOf(object);
    ObjectNode metadata = (ObjectNode) object.get("metadata");
    String name = metadata.get("name").asText();
    if (kind.kind().equals("Namespace") || name.startsWith("system-")) {
      return;
    }
    String namespace = namespaceOf(object);
    String collection =
        "/"
            + kind.path()
                .replaceFirst(
                    "[^/]+$", (namespace.isEmpty() ? "" : "namespaces/" + namespace + "/") + "$0");
    String uid = metadata.path("uid").asText();
    boolean terminating = metadata.has("deletionTimestamp");
    metadata.remove(
        List.of(
            "uid",
            "resourceVersion",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "finalizers",
            "managedFields"));
    metadata
        .path("ownerReferences")
        .forEach(
            owner ->
                ((ObjectNode) owner)
                    .put("uid", uids.getOrDefault(owner.get("uid").asText(), "gone")));
    // The server works these out itself.
    if (kind.kind().equals("Pod")) {
      ((ObjectNode) object.get("spec")).remove(List.of("priority", "preemptionPolicy"));
    } else if (kind.plural().equals("jobs") && object.get("spec").has("selector")) {
      ((ObjectNode) object.get("spec")).put("manualSelector", true);
    }
    try {
      ObjectNode created =
          (ObjectNode) JSON.readTree(plane.client().raw(collection, "POST", object.toString()));
      uids.put(uid, created.at("/metadata/uid").asText());
      if (object.has("status") && List.of("ResourceQuota", "CronJob").contains(kind.kind())) {
        plane
            .client()
            .raw(
                collection + "/" + name + "/status",
                "PUT",
                created.set("status", object.get("status")).toString());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (terminating) {
      plane.client().raw(collection + "/" + name + "?gracePeriodSeconds=3600", "DELETE", null);
    }
    collections.add(collection);
  }
}
