package org.gpusweep.study.comparison;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.gpusweep.engine.spec.Table;
import org.gpusweep.study.results.Manifest;

/** The figures of some policies' queued runs by size of pod, and by tenant. */
public record Groups(Breakdown sizes, Breakdown tenants) {
  /** Only what is wanted is kept, since these tables have many rows for each run. */
  public static Groups read(Standings standings, BiPredicate<Setting, String> wanted) {
    Map<String, Breakdown.Member> members = new HashMap<>();
    if (standings.settings().stream().anyMatch(Setting::queued)) {
      List<String> columns = new ArrayList<>(standings.settingColumns());
      columns.addAll(
          List.of(
              Manifest.RUN_ID, Manifest.SEED, SeedFigures.WINDOW, standings.compared().column()));
      standings
          .folder()
          .scan(
              Table.RUNS,
              columns,
              row -> {
                Setting setting = standings.settingOf(row);
                String policy = standings.compared().nameOf(row);
                if (setting.queued() && wanted.test(setting, policy)) {
                  members.put(
                      row.text(Manifest.RUN_ID),
                      new Breakdown.Member(
                          setting,
                          policy,
                          row.whole(Manifest.SEED),
                          row.number(SeedFigures.WINDOW)));
                }
              });
    }
    return new Groups(
        new Breakdown(
            standings,
            members,
            "waits",
            "size",
            List.of("wait_mean_s", "wait_p95_s", "pods_unplaced")),
        new Breakdown(
            standings,
            members,
            "tenants",
            "tenant",
            List.of(
                "job_wait_mean_s",
                "job_wait_p95_s",
                "jobs_unplaced",
                "preemptions",
                "lost_gpu_hours",
                "borrowed_gpu_hours")));
  }

  /** Those of some policies and of the baseline. */
  static Groups of(Standings standings, String... policies) {
    List<String> wanted = List.of(policies);
    return read(
        standings,
        (setting, policy) -> wanted.contains(policy) || policy.equals(standings.baseline()));
  }
}
