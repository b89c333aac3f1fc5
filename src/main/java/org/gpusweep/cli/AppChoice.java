package org.gpusweep.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.gpusweep.model.InputException;
import org.gpusweep.model.Suggestions;
import org.gpusweep.study.simon.Experiment.AppEntry;

/** The question that {@code apply --interactive} asks. */
final class AppChoice {
  private AppChoice() {}

  /** The chosen apps, in the file's order. It asks again after an answer that it cannot read. */
  static List<AppEntry> ask(List<AppEntry> apps, BufferedReader in, PrintWriter err)
      throws IOException {
    List<String> names = apps.stream().map(AppEntry::name).toList();
    for (int i = 0; i < names.size(); i++) {
      err.println("  " + (i + 1) + "  " + Console.oneLine(names.get(i)));
    }
    while (true) {
      err.print("Deploy which apps? Give numbers or names, all or none [all]: ");
      err.flush();
      String line = in.readLine();
      if (line == null) {
        err.println();
        throw new InputException("--interactive: standard input ended before any apps were chosen");
      }
      String answer = line.strip();
      try {
        boolean all = answer.isEmpty() || answer.equals("all");
        return all ? apps : chosen(answer, names).stream().map(apps::get).toList();
      } catch (InputException e) {
        err.println(Console.oneLine(String.valueOf(e.getMessage())));
      }
    }
  }

  private static SortedSet<Integer> chosen(String answer, List<String> names) {
    SortedSet<Integer> chosen = new TreeSet<>();
    for (String word : answer.split("[,\\s]+", -1)) {
      int index = names.indexOf(word);
      if (index < 0 && word.matches("[0-9]{1,9}")) {
        index = Integer.parseInt(word) - 1;
      }
      if (index >= 0 && index < names.size()) {
        chosen.add(index);
      } else if (!word.isEmpty() && !word.equals("none")) {
        throw new InputException(Suggestions.unknown("app", word, names));
      }
    }
    return chosen;
  }
}
