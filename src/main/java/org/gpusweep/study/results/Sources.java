package org.gpusweep.study.results;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gpusweep.input.text.Source;
import org.gpusweep.study.job.Grid;
import org.gpusweep.study.job.NamedFile;

/**
 * What a job needs beside its grid, and whether its files are to be copied into the result folder.
 *
 * @param jars those with the user's plugins
 * @param namedAs by location, what a user called the files of a job that is being repeated
 */
public record Sources(List<Path> jars, boolean bundle, Map<String, String> namedAs) {
  public static final Sources NONE = new Sources(List.of(), false, Map.of());

  private static final int DIGEST_CHARS = 12;

  /**
   * The job's entry in the folder's history. Copies are made first, so that it names none in vain.
   */
  History.Job record(Grid grid, String version, Store store, Location location) throws IOException {
    List<NamedFile> plugins =
        jars.stream().map(jar -> new NamedFile("jars", jar.toString(), Source.of(jar))).toList();
    Map<String, String> first = new TreeMap<>();
    grid.axisValues()
        .forEach(
            (axis, cells) -> {
              if (cells.size() > 1) {
                first.put(axis, cells.iterator().next().map(Object::toString).orElse("none"));
              }
            });
    return new History.Job(
        grid.repeatableJob(),
        files(grid.files(), store, location),
        files(plugins, store, location),
        first,
        History.Build.current(version));
  }

  private List<History.File> files(List<NamedFile> all, Store store, Location location)
      throws IOException {
    Map<String, List<Source>> byStem =
        all.stream().map(NamedFile::source).collect(Collectors.groupingBy(Source::stem));
    String inside =
        location.isLocal() ? Source.of(location.address()).location() + "/" : location.nameOf("");
    List<History.File> files = new ArrayList<>();
    for (NamedFile file : all) {
      Source source = file.source();
      String digest = source.digest();
      String copy = null;
      if (source.location().startsWith(inside + FolderLayout.INPUTS + "/")) {
        copy = source.location().substring(inside.length());
      } else if (bundle) {
        copy =
            FolderLayout.INPUTS
                + "/"
                + digest.substring(0, DIGEST_CHARS)
                + "/"
                + tail(source, byStem.getOrDefault(source.stem(), List.of()));
        copy(source, copy, store);
      }
      files.add(
          new History.File(
              file.setting(),
              namedAs.getOrDefault(source.location(), file.named()),
              source.location(),
              digest,
              copy));
    }
    return files;
  }

  /**
   * Run ids hold an input's name, which has as many of its folders as tell it from its namesakes.
   */
  private static String tail(Source source, List<Source> namesakes) {
    List<String> parts = Arrays.asList(source.location().split("/+", -1));
    int folders = 0;
    for (Source other : namesakes) {
      List<String> theirs = Arrays.asList(other.location().split("/+", -1));
      for (int up = 2; up <= Math.min(parts.size(), theirs.size()); up++) {
        if (!parts.get(parts.size() - up).equals(theirs.get(theirs.size() - up))) {
          folders = Math.max(folders, up - 1);
          break;
        }
      }
    }
    return String.join("/", parts.subList(Math.max(1, parts.size() - 1 - folders), parts.size()));
  }

  private static void copy(Source source, String path, Store store) throws IOException {
    for (Source file : source.walk()) {
      String target = path + file.location().substring(source.location().length());
      // An empty file makes the folders, and is no longer empty by the time that the history names
      // it.
      store.put(target, new byte[0]);
      try (InputStream in = file.open();
          OutputStream out = store.create(target)) {
        in.transferTo(out);
      }
    }
  }
}
