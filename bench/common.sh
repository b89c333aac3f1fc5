# shellcheck shell=bash
# Sourced by every benchmark. Gives $root, a $scratch folder that is removed on exit, and the
# functions below. Run benchmarks on a machine that is otherwise idle.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Builds the product, so that no measurement includes a build.
build() {
  "$root/gpusweep" --version >/dev/null
}

# bench_java [JVM options] CLASS [arguments]: runs a class of the test tree.
bench_java() {
  if [ ! -f "$scratch/classpath" ]; then
    (cd "$root" && mvn -q -B test-compile dependency:build-classpath \
      -Dmdep.outputFile="$scratch/classpath" >&2)
  fi
  java -cp "$root/target/classes:$root/target/test-classes:$(cat "$scratch/classpath")" "$@"
}

# measure COMMAND...: sets $wall_s, $cpu_s and $peak_mb. The output goes to $scratch/out. Needs
# GNU time.
measure() {
  local user system peak_kb
  if ! /usr/bin/time -o "$scratch/time" -f '%e %U %S %M' "$@" >"$scratch/out" 2>"$scratch/err"; then
    cat "$scratch/err" >&2
    return 1
  fi
  # shellcheck disable=SC2034
  read -r wall_s user system peak_kb <"$scratch/time"
  # shellcheck disable=SC2034
  cpu_s=$(awk "BEGIN { print $user + $system }") peak_mb=$((peak_kb / 1024))
}

# time_runs FLAGS...: the CPU time of the runs alone, in a sweep of five seeds on one core.
time_runs() {
  local out
  out=$(mktemp -d "$scratch/runs.XXXXXX")
  measure "$root/gpusweep" run --seed 1..5 --master 'local[1]' --out "$out" "$@"
  "$root/gpusweep" sql "$out" \
    'select policy, max(cpu_ms) as slowest_run_ms, median(cpu_ms) as median_run_ms from runs group by 1 order by 1'
}

# The folder that `gpusweep data fetch openb` fills.
openb_folder() {
  local folder=${GPUSWEEP_DATA:-${XDG_CACHE_HOME:-$HOME/.cache}/gpusweep}/openb
  if [ ! -d "$folder" ]; then
    echo "$folder is missing; run: gpusweep data fetch openb" >&2
    return 1
  fi
  echo "$folder"
}
