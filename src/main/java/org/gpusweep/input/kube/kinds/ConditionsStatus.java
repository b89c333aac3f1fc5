package org.gpusweep.input.kube.kinds;

import java.util.List;

/** A status that tells the end of its object by a condition. */
record ConditionsStatus(List<ObjectCondition> conditions) {
  private static final List<String> ENDS = List.of("Succeeded", "Complete", "Completed", "Failed");

  record ObjectCondition(String type, String status) {}

  boolean ended() {
    return conditions.stream()
        .anyMatch(each -> ENDS.contains(each.type()) && each.status().equalsIgnoreCase("true"));
  }
}
