package org.gpusweep.input.text;

import com.google.re2j.Pattern;
import java.nio.file.FileSystems;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import org.gpusweep.model.InputException;

/** Expands {@code *}, {@code ?}, {@code [a-z]}, <code>{a,b}</code> and {@code **} on any source. */
final class Glob {
  private final String pattern;
  private final List<String> parts;
  private final List<Source> found = new ArrayList<>();
  private final Set<String> visited = new HashSet<>();

  private Glob(String pattern, List<String> parts) {
    this.pattern = pattern;
    this.parts = parts;
  }

  static boolean isGlob(String pattern) {
    return firstWildcard(pattern) >= 0;
  }

  static List<Source> expand(Source base, String pattern) {
    int wildcard = firstWildcard(pattern);
    if (wildcard < 0) {
      return List.of();
    }
    int start = pattern.lastIndexOf('/', wildcard) + 1;
    if (start == 0 && pattern.startsWith("dataset:")) {
      start = "dataset:".length();
    }
    Glob glob = new Glob(pattern, List.of(pattern.substring(start).split("/+", 0)));
    glob.match(base.resolve(pattern.substring(0, start)), 0);
    return glob.found;
  }

  private static int firstWildcard(String pattern) {
    for (int i = 0; i < pattern.length(); i++) {
      if ("*?[{".indexOf(pattern.charAt(i)) >= 0) {
        return i;
      }
    }
    return -1;
  }

  private void match(Source at, int index) {
    if (!visited.add(index + at.location())) {
      return;
    }
    if (visited.size() > Limits.MAX_FILES) {
      throw new InputException(pattern + ": " + Limits.exceeded(Limits.MAX_FILES, "files"));
    }
    if (index == parts.size()) {
      if (at.exists()) {
        found.add(at);
      }
    } else if (at.isFolder()) {
      matchInFolder(at, index);
    }
  }

  private void matchInFolder(Source folder, int index) {
    String part = parts.get(index);
    if (!isGlob(part)) {
      match(folder.child(part), index + 1);
    } else if (part.equals("**") && index + 1 < parts.size()) {
      match(folder, index + 1);
      folder.list().forEach(child -> match(child, index));
    } else {
      try {
        Pattern names = compile(part);
        for (Source child : folder.list()) {
          if (names.matches(child.fileName())) {
            match(child, index + 1);
          }
        }
      } catch (PatternSyntaxException e) {
        throw new InputException(pattern + ": not a valid glob: " + e.getDescription(), e);
      }
    }
  }

  /** The JDK checks the syntax. Its own matcher backtracks, which many stars make endless. */
  private static Pattern compile(String glob) {
    FileSystems.getDefault().getPathMatcher("glob:" + glob);
    StringBuilder regex = new StringBuilder();
    boolean inGroup = false;
    for (int i = 0; i < glob.length(); i++) {
      char next = glob.charAt(i);
      switch (next) {
        case '*' -> regex.append(".*");
        case '?' -> regex.append('.');
        case '{' -> regex.append("(?:");
        case ',' -> regex.append(inGroup ? "|" : ",");
        case '}' -> regex.append(inGroup ? ")" : "\\}");
        case '[' -> {
          int end = glob.indexOf(']', i);
          String members = glob.substring(i + 1, end).replaceAll("[\\\\\\[^]", "\\\\$0");
          regex.append('[').append(members.replaceFirst("^!", "^")).append(']');
          i = end;
        }
        default -> regex.append(Pattern.quote("" + (next == '\\' ? glob.charAt(++i) : next)));
      }
      inGroup = next == '{' || (inGroup && next != '}');
    }
    try {
      return Pattern.compile(regex.toString(), Pattern.DOTALL);
    } catch (com.google.re2j.PatternSyntaxException e) {
      throw new PatternSyntaxException(e.getDescription(), glob, -1);
    }
  }
}
