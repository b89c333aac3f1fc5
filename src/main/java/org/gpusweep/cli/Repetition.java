package org.gpusweep.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.gpusweep.input.text.Source;
import org.gpusweep.model.InputException;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.JobSpec;
import org.gpusweep.study.job.Version;
import org.gpusweep.study.results.History;
import org.gpusweep.study.results.Manifest;
import org.gpusweep.study.results.ResultFolder;
import org.gpusweep.study.results.Sources;

/** The jobs of a result folder, made ready to run again on the very inputs that they had. */
final class Repetition {
  private final ResultFolder folder;
  private final JobArguments flags;
  private final Console console;

  /** A checked job, with the files that it needs. */
  record Step(Grid grid, Sources sources) {}

  Repetition(ResultFolder folder, JobArguments flags, Console console) {
    this.folder = folder;
    this.flags = flags;
    this.console = console;
  }

  /** Every job is checked before the first one runs. */
  List<Step> steps(boolean bundle) {
    List<History.Job> jobs = folder.history().jobs();
    if (jobs.isEmpty()) {
      throw new InputException(folder.location() + ": it records no job");
    }
    History.Build now = History.Build.current(Version.current());
    jobs.stream()
        .map(
            job ->
                job.build() != null
                    ? job.build()
                    : new History.Build(folder.manifest().productVersion(), "", ""))
        .filter(
            build -> !build.version().equals(now.version()) || !build.digest().equals(now.digest()))
        .findFirst()
        .ifPresent(
            build ->
                console.warn(
                    "the folder was computed by another build, of gpusweep "
                        + build.version()
                        + ", so rows may differ where a result has been corrected"));
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < jobs.size(); i++) {
      if (jobs.subList(0, i).stream().noneMatch(jobs.get(i)::isLike)) {
        steps.add(step(jobs.get(i), bundle));
      }
    }
    return steps;
  }

  private Step step(History.Job job, boolean bundle) {
    Map<String, String> moved = new HashMap<>();
    Map<String, String> namedAs = new HashMap<>();
    for (History.File file :
        Stream.concat(job.inputs().stream(), job.plugins().stream()).toList()) {
      Source found = find(file);
      // What came through a pipe cannot be read again.
      if ((!found.exists() || found.location().matches("/dev/(stdin|fd/.*)"))
          && !flags.isSet(file.setting())
          && (!file.setting().equals("jars") || flags.jars().isEmpty())) {
        throw new InputException(
            "%s cannot be repeated: it has no copy of %s, which is no longer at %s; name it again with --%s"
                .formatted(
                    folder.location(),
                    file.named(),
                    file.location(),
                    file.setting().contains(".")
                        ? "set " + file.setting() + "=FILE"
                        : file.setting()));
      }
      String location = found.location();
      moved.put(file.location(), location);
      namedAs.put(location, file.named());
    }
    List<Path> jars = flags.jars();
    if (jars.isEmpty()) {
      jars =
          job.plugins().stream()
              .map(
                  jar ->
                      find(jar)
                          .localPath()
                          .orElseThrow(
                              () ->
                                  new InputException(
                                      jar.named()
                                          + ": a jar must be a local file; name it with --jars"))
                          .toAbsolutePath())
              .toList();
    }
    Grid grid =
        flags.grid(
            flags.override(
                JobSpec.of(job.relocated(moved), Source.of(""), folder.location().name())),
            PluginJars.of(jars).registry());
    checkUnchanged(grid);
    return new Step(grid, new Sources(jars, bundle, namedAs));
  }

  /** The folder's copy if any job made one, else the data folder's, else where it was. */
  private Source find(History.File file) {
    Source root = Source.of(folder.location().name());
    Stream<Source> copies =
        folder.history().jobs().stream()
            .flatMap(job -> Stream.concat(job.inputs().stream(), job.plugins().stream()))
            .filter(
                other ->
                    other.location().equals(file.location())
                        && other.sha256().equals(file.sha256()))
            .map(History.File::copy)
            .filter(Objects::nonNull)
            .map(root::resolve);
    // The name may be a glob, so only its folder is taken.
    String inData =
        file.named().replaceFirst("[^/:]*$", "") + file.location().replaceFirst(".*/", "");
    Stream<Source> data =
        file.named().startsWith("dataset:") ? Stream.of(Source.of(inData)) : Stream.of();
    return Stream.concat(copies, data)
        .filter(Source::exists)
        .findFirst()
        .orElse(Source.of(file.location()));
  }

  private void checkUnchanged(Grid grid) {
    for (Grid.Definition now : grid.definitions()) {
      for (Manifest.Digest then : folder.manifest().digests()) {
        if (then.column().equals(now.column())
            && then.name().equals(now.name())
            && !now.isStill(then.digest())
            && !flags.isSet(now.column())) {
          throw new InputException(
              "%s cannot be repeated: the %s '%s' has changed since it was computed; 'run --bundle' keeps a copy of each input"
                  .formatted(folder.location(), now.column(), now.name()));
        }
      }
    }
  }
}
