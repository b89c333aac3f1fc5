package org.gpusweep.study.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.gpusweep.input.text.Documents;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.job.Version;
import org.jspecify.annotations.Nullable;

/**
 * How a folder came to be: enough to compute it again.
 *
 * @param jobs those that added runs, in order
 * @param comparison the {@code compare}, {@code baseline} and {@code rank_by} that a user has given
 */
public record History(int formatVersion, List<Job> jobs, @Nullable Map<String, String> comparison) {

  public History {
    jobs = List.copyOf(jobs);
  }

  /**
   * One job.
   *
   * @param job as a job file would have it, with flags applied and paths absolute
   * @param first the first value that it lists for each axis that has several
   * @param build null for a job of a release that recorded none
   */
  public record Job(
      Map<String, Object> job,
      List<File> inputs,
      List<File> plugins,
      Map<String, String> first,
      @Nullable Build build) {
    public Job {
      List.of(job, inputs, plugins, first).forEach(Objects::requireNonNull);
    }

    /** Whether the two give the same runs, wherever their files lie. */
    public boolean isLike(Job other) {
      // Texts are compared, because numbers come back from JSON in other classes.
      return (inputs.isEmpty() || other.inputs.isEmpty())
          ? job.toString().equals(other.job.toString())
          : byContents().equals(other.byContents());
    }

    private String byContents() {
      Map<String, String> contents = new HashMap<>();
      inputs.forEach(
          file ->
              contents.put(file.location, file.sha256 + file.location.replaceFirst(".*/", "/")));
      return relocated(contents).toString();
    }

    /** Its settings, with other text in the place of these locations. */
    public Map<String, Object> relocated(Map<String, String> moved) {
      Map<String, Object> settings = new LinkedHashMap<>();
      job.forEach((key, value) -> settings.put(key, relocated(value, moved)));
      return settings;
    }

    private static Object relocated(Object value, Map<String, String> moved) {
      if (value instanceof Map<?, ?> map) {
        Map<Object, Object> changed = new LinkedHashMap<>();
        map.forEach((key, inner) -> changed.put(key, relocated(inner, moved)));
        return changed;
      }
      if (value instanceof List<?> list) {
        return list.stream().map(item -> relocated(item, moved)).toList();
      }
      return value instanceof String text ? moved.getOrDefault(text, text) : value;
    }
  }

  /**
   * A file or folder that a job read.
   *
   * @param named as the user gave it
   * @param location the absolute path or URI at which it was
   * @param copy its path inside the result folder; null unless it was bundled
   */
  public record File(
      String setting, String named, String location, String sha256, @Nullable String copy) {
    public File {
      List.of(setting, named, location, sha256).forEach(Objects::requireNonNull);
    }
  }

  /** The program that computed a job's runs. The digest is of what its jar holds. */
  public record Build(String version, String digest, String java) {
    public static Build current(String version) {
      return new Build(version, Version.build(), Runtime.version().toString());
    }
  }

  /** A folder of an earlier release has its jobs in its log or, without that, only the latest. */
  static History read(Store store, Location location) throws IOException {
    if (store.exists(FolderLayout.HISTORY)) {
      return StoredJson.read(
          store.read(FolderLayout.HISTORY), History.class, location.nameOf(FolderLayout.HISTORY));
    }
    Log log = new Log(store, location);
    log.replay();
    return ofTexts(
        log.jobs().isEmpty() && store.exists(FolderLayout.JOB)
            ? List.of(new String(store.read(FolderLayout.JOB), UTF_8))
            : log.jobs(),
        location);
  }

  static History ofTexts(List<String> jobs, Location location) {
    return new History(
        Manifest.FORMAT_VERSION,
        jobs.stream()
            .distinct()
            .map(text -> new Job(parse(text, location), List.of(), List.of(), Map.of(), null))
            .toList(),
        null);
  }

  private static Map<String, Object> parse(String text, Location location) {
    Map<String, Object> job = new LinkedHashMap<>();
    Source source = Source.ofBytes(location.nameOf(FolderLayout.JOB), text.getBytes(UTF_8));
    Documents.one(source).entries().forEach((key, value) -> job.put(key, value.toPlain()));
    return job;
  }

  /** With a job that has run. One that added no runs can only bring copies of its files. */
  History with(Job job, boolean addsRuns) {
    List<Job> all = new ArrayList<>(jobs);
    boolean bundled = job.inputs.stream().anyMatch(file -> file.copy != null);
    if (bundled) {
      all.replaceAll(
          old ->
              old.isLike(job)
                  ? new Job(job.job, job.inputs, job.plugins, old.first, old.build)
                  : old);
    }
    boolean known =
        all.stream()
            .anyMatch(
                old -> old.isLike(job) && (!addsRuns || Objects.equals(old.build, job.build)));
    if (!known && (addsRuns || bundled)) {
      all.add(job);
    }
    return new History(formatVersion, all, comparison);
  }

  /** The value that the earliest job to sweep this axis listed first. */
  public Optional<String> firstOf(String axis) {
    return jobs.stream().map(job -> job.first.get(axis)).filter(Objects::nonNull).findFirst();
  }
}
