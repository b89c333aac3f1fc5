package org.gpusweep.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.gpusweep.engine.advice.moves.Relocation;
import org.gpusweep.engine.advice.moves.Unblocking;
import org.gpusweep.input.text.Text;
import org.gpusweep.model.InputException;

/**
 * The moves as a script for {@code sh}. The scheduler chooses each pod's node, among those left
 * open.
 */
final class UnblockScript {
  /**
   * Kubernetes' names. None means anything to a shell, to kubectl's options, to JSON or in a URL.
   */
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9.]*[a-z0-9])?");

  private static final String FUNCTIONS =
      """
      set -eu

      fail() {
        echo "$*" >&2
        exit 1
      }

      # expect NAMESPACE POD NODE: stops if the cluster is no longer as it was read.
      expect() {
        [ "$(kubectl get pod -n "$1" "$2" -o 'jsonpath={.spec.nodeName}')" = "$3" ] ||
          fail "pod $1/$2 is not on $3; run gpusweep unblock on a new snapshot"
      }

      # bound NAMESPACE OWNER: the uid and name of each of the owner's pods that has a node.
      bound() {
        pods=$(kubectl get pods -n "$1" --field-selector 'spec.nodeName!=' -o \\
          'jsonpath={range .items[*]}{.metadata.uid} {.metadata.name} {.metadata.ownerReferences[*].uid}{"\\n"}{end}')
        echo "$pods" | awk -v owner="$2" 'substr($0, length($1 $2) + 3) == owner { print $1, $2 }'
      }

      # evict NAMESPACE POD: evicts it as its budget allows, and waits until it has stopped and its
      # replacement has a node. $new is the replacement's name.
      evict() {
        uid=$(kubectl get pod -n "$1" "$2" -o 'jsonpath={.metadata.uid}')
        owner=$(kubectl get pod -n "$1" "$2" -o 'jsonpath={.metadata.ownerReferences[*].uid}')
        before=$(bound "$1" "$owner")
        printf '{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":"%s"}}' "$2" |
          kubectl create --raw "/api/v1/namespaces/$1/pods/$2/eviction" -f - >/dev/null
        deadline=$(($(date +%s) + ${TIMEOUT:-600}))
        while :; do
          new=$(bound "$1" "$owner" | grep -vxF "$before" | awk 'NR == 1 { print $2 }')
          old=$(kubectl get pod -n "$1" "$2" --ignore-not-found -o 'jsonpath={.metadata.uid} {.status.phase}')
          case $old in
            "$uid Running" | "$uid Pending") ;;
            *) [ -z "$new" ] || break ;;
          esac
          [ "$(date +%s)" -lt "$deadline" ] || fail "pod $1/$2 has not been replaced in time"
          sleep 1
        done
        echo "pod $1/$2 evicted, and replaced by $new"
      }
      """;

  private UnblockScript() {}

  static void print(Unblocking answer, String headline, PrintWriter out) {
    List<String> lines = new ArrayList<>(List.of("#!/bin/sh", "# " + headline));
    answer.warnings().forEach(warning -> lines.add(Console.oneLine("# Warning: " + warning)));
    if (!answer.isPossible()) {
      lines.add("exit 1");
    } else if (!answer.moves().isEmpty()) {
      lines.add(
          "# It acts on kubectl's current context. TIMEOUT is the seconds that each move may take.");
      lines.add(FUNCTIONS);
      lines.addAll(commands(answer.moves()));
    }
    lines.forEach(out::println);
  }

  private static List<String> commands(List<Relocation> moves) {
    List<String> lines = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Relocation move : moves) {
      if (seen.add(move.pod().fullName())) {
        lines.add(
            "expect " + words(List.of(move.pod().namespace(), move.pod().name(), move.from())));
      }
    }
    String touched =
        words(
            moves.stream().flatMap(move -> move.cordoned().stream()).distinct().sorted().toList());
    if (!touched.isEmpty()) {
      lines.add("cordoned=$(kubectl get nodes " + touched + " -o 'jsonpath={..unschedulable}')");
      lines.add(
          "[ -z \"$cordoned\" ] || fail 'a node has been cordoned since; run gpusweep unblock on a new snapshot'");
      lines.add("trap 'kubectl uncordon " + touched + " >/dev/null' EXIT");
      lines.add("trap 'exit 130' HUP INT TERM");
    }
    List<String> held = List.of();
    Map<String, String> replacements = new HashMap<>();
    for (int i = 0; i < moves.size(); i++) {
      Relocation move = moves.get(i);
      String name = move.pod().fullName();
      lines.add("");
      lines.add(
          Console.oneLine(
              "# "
                  + (i + 1)
                  + ". "
                  + name
                  + " leaves "
                  + move.from()
                  + ", and "
                  + move.to()
                  + " has room for it."));
      addCommand("kubectl cordon ", move.cordoned(), held, lines);
      addCommand("kubectl uncordon ", held, move.cordoned(), lines);
      held = move.cordoned();
      lines.add(
          "evict "
              + move.pod().namespace()
              + " "
              + replacements.getOrDefault(name, move.pod().name()));
      if (moves.stream().skip(i + 1L).anyMatch(later -> later.pod().fullName().equals(name))) {
        lines.add("replacement" + i + "=$new");
        replacements.put(name, "\"$replacement" + i + "\"");
      }
    }
    lines.add("");
    lines.add("# The job has room now.");
    addCommand("kubectl uncordon ", held, List.of(), lines);
    lines.add("trap - EXIT");
    return lines;
  }

  private static void addCommand(
      String command, List<String> nodes, List<String> except, List<String> lines) {
    Set<String> left = new LinkedHashSet<>(nodes);
    except.forEach(left::remove);
    if (!left.isEmpty()) {
      lines.add(command + words(left));
    }
  }

  private static String words(Collection<String> names) {
    for (String name : names) {
      if (!NAME.matcher(name).matches()) {
        throw new InputException(
            "--script: " + Text.quote(name) + " is not a name that Kubernetes allows");
      }
    }
    return String.join(" ", names);
  }
}
