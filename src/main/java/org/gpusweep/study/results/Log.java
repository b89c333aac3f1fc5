package org.gpusweep.study.results;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.gpusweep.model.InputException;
import org.gpusweep.study.results.LogEntry.Part;
import org.jspecify.annotations.Nullable;

/**
 * A folder's numbered entries, and the files that they add up to. Only one driver can write each
 * number, and a driver writes only the one after the last that it has seen. So every entry is made
 * in full knowledge of all before it. Run ids stay on disk.
 */
final class Log {
  private final Store store;
  private final Location location;
  private final NavigableMap<String, Live> live = new TreeMap<>();
  private final Set<String> removed = new TreeSet<>();
  private final List<String> jobs = new ArrayList<>();
  private final List<Integer> numbers;
  private @Nullable Manifest manifest;
  private int last;

  /** A file that belongs in the folder, and the entry that added it. */
  record Live(Part part, int entry) {}

  Log(Store store, Location location) throws IOException {
    this.store = store;
    this.location = location;
    numbers =
        store.list(FolderLayout.LOG).keySet().stream()
            .filter(name -> name.matches("[0-9]{6,9}\\.json"))
            .map(name -> Integer.parseInt(name.substring(0, name.indexOf('.'))))
            .sorted()
            .toList();
    last = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
  }

  /** Reads the entries from the last fresh start on. */
  void replay() throws IOException {
    Deque<LogEntry> entries = new ArrayDeque<>();
    int number = last + 1;
    while (last > 0 && (entries.isEmpty() || !isFresh(entries.getFirst()))) {
      number--;
      if (Collections.binarySearch(numbers, number) < 0) {
        throw damaged(number, "is missing");
      }
      LogEntry entry = read(number);
      entries.addFirst(
          new LogEntry(0, entry.opening(), entry.added(), entry.removed(), List.of(), List.of()));
    }
    for (LogEntry entry : entries) {
      apply(entry, number++);
    }
  }

  private static boolean isFresh(LogEntry entry) {
    return entry.opening() != null && entry.opening().fresh();
  }

  LogEntry read(int number) throws IOException {
    LogEntry entry =
        StoredJson.read(store.read(path(number)), LogEntry.class, location.nameOf(path(number)));
    // These paths get moved and deleted, so an edited log must not reach other files.
    List<String> paths = new ArrayList<>(entry.removed());
    entry.added().forEach(part -> paths.add(part.path()));
    if (!paths.stream().allMatch(FolderLayout::isPartPath)
        || !entry.added().stream().map(Part::staged).allMatch(FolderLayout::isStagedPath)) {
      throw damaged(number, "names a file that is not gpusweep's");
    }
    return entry;
  }

  private InputException damaged(int number, String cause) {
    return new InputException(
        location.nameOf(path(number)) + " " + cause + "; start again with --overwrite");
  }

  /** False if another driver has written the next entry. */
  boolean append(LogEntry entry) throws IOException {
    String path = path(last + 1);
    byte[] bytes = StoredJson.write(entry);
    // A store can keep a put, answer with a fault, and then refuse the client's retry. Two drivers
    // of one job write equal openings, so an opening is not recognised, but written once more.
    if (!store.putIfAbsent(path, bytes)
        && (entry.opening() != null || !Arrays.equals(store.read(path), bytes))) {
      return false;
    }
    apply(entry, ++last);
    return true;
  }

  private void apply(LogEntry entry, int number) {
    if (isFresh(entry)) {
      live.clear();
      removed.clear();
      jobs.clear();
    }
    if (entry.opening() != null) {
      manifest = entry.opening().manifest();
      jobs.add(entry.opening().job());
    }
    entry.removed().forEach(live::remove);
    removed.addAll(entry.removed());
    entry.added().forEach(part -> live.put(part.path(), new Live(part, number)));
  }

  /** Whether another driver has taken the folder since this one's last entry. */
  boolean isOvertaken() throws IOException {
    return store.exists(path(last + 1));
  }

  /**
   * Deletes the entries that were there before this driver's fresh start. Openings stay: the number
   * that an overtaken driver would write next is always an opening's, and must remain taken.
   */
  void forgetVoidEntries() throws IOException {
    for (int number : numbers) {
      try {
        if (read(number).opening() != null) {
          continue;
        }
      } catch (InputException unreadable) {
        continue;
      }
      store.delete(path(number));
    }
  }

  int last() {
    return last;
  }

  /** That of the latest opening; null in a new folder. */
  @Nullable Manifest manifest() {
    return manifest;
  }

  /** The resolved job of each opening since the last fresh start. */
  List<String> jobs() {
    return jobs;
  }

  /** By path. */
  Map<String, Live> live() {
    return live;
  }

  Set<String> removed() {
    return removed;
  }

  /** The live files, by the entry that added them. */
  NavigableMap<Integer, List<Part>> partsByEntry() {
    NavigableMap<Integer, List<Part>> parts = new TreeMap<>();
    for (Live file : live.values()) {
      parts.computeIfAbsent(file.entry(), entry -> new ArrayList<>()).add(file.part());
    }
    return parts;
  }

  private static String path(int number) {
    return FolderLayout.LOG + "/" + FolderLayout.number(number) + ".json";
  }
}
