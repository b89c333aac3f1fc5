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

# once COMMAND...: prints its seconds from start to exit, its CPU seconds and its peak MB. Its output
# goes to $scratch/out, and it finds no $scratch/results. Needs GNU time.
once() {
  rm -rf "$scratch/results"
  if ! /usr/bin/time -o "$scratch/time" -f '%e %U %S %M' "$@" >"$scratch/out" 2>"$scratch/err"; then
    cat "$scratch/err" >&2
    return 1
  fi
  awk '{ print $1, $2 + $3, int($4 / 1024) }' "$scratch/time"
}

# spread FILE COLUMN: the median of a column, and then its range.
spread() {
  cut -d ' ' -f "$2" "$1" | sort -n | awk '{ v[NR] = $1 }
    END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2, "(" v[1], "to", v[NR] ")" }'
}

# measure COMMAND...: runs it five times or, if those would take long, at least twice. Sets the
# medians $wall_s, $cpu_s and $peak_mb, and $figures, which has their ranges too.
measure() {
  local round start=$SECONDS wall_range cpu_range
  for round in 1 2 3 4 5; do
    once "$@"
    ((round < 2 || SECONDS - start < 30)) || break
  done >"$scratch/rounds"
  read -r wall_s wall_range < <(spread "$scratch/rounds" 1)
  read -r cpu_s cpu_range < <(spread "$scratch/rounds" 2)
  read -r peak_mb _ < <(spread "$scratch/rounds" 3)
  # shellcheck disable=SC2034
  figures="$wall_s s $wall_range, CPU $cpu_s s $cpu_range, $peak_mb MB, $round rounds"
}

# time_runs FLAGS...: the CPU time of the runs alone, in a sweep of five seeds on one core.
time_runs() {
  once "$root/gpusweep" run --seed 1..5 --master 'local[1]' --out "$scratch/results" "$@" >/dev/null
  "$root/gpusweep" sql "$scratch/results" 'select policy, min(cpu_ms) as fastest_run_ms,
    median(cpu_ms) as median_run_ms, max(cpu_ms) as slowest_run_ms from runs group by 1 order by 1'
}

# check_out [REVISION]: builds it, or the release, in $scratch/old.
check_out() {
  mkdir "$scratch/old"
  git -C "$root" archive "${1:-373c4ec2cb3cf986fad9645c9d665620a1d7b7d6}" | tar -x -C "$scratch/old"
  "$scratch/old/gpusweep" --version >/dev/null
}

# ratio NAME UNIT: from lines of a figure before and now, their means and the geometric mean of now
# over before, with its 95% interval by Student's t.
ratio() {
  awk -v name="$1" -v unit="$2" '
    { old += $1; new += $2; ratio = log($2 / $1); sum += ratio; squares += ratio * ratio }
    END {
      known = split("12.71 4.30 3.18 2.78 2.57 2.45 2.36 2.31 2.26", t)
      mean = sum / NR
      margin = t[NR - 1 < known ? NR - 1 : known] * sqrt((squares - NR * mean * mean) / (NR - 1) / NR)
      printf "%-22s %7.2f %s before, %7.2f now: ratio %.3f (%.3f to %.3f)\n",
        name, old / NR, unit, new / NR, exp(mean), exp(mean - margin), exp(mean + margin)
    }'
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
