"""The usual figures. Each shows one setting, chosen by keywords such as `inflation=1.3`.

Each returns the axes that it drew on. Lines differ in marker and dash as well as in colour.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from gpusweep._columns import describe, difference_column, name_of, weights
from gpusweep.results import Results

_LABELS = {
    "allocated_pct": "Allocated (% of GPU capacity)",
    "fragmented_pct": "Fragmented (% of GPU capacity)",
    "fragmented_idle_pct": "Fragmented (% of idle GPUs)",
}


class Look(NamedTuple):
    colour: str
    marker: str
    dash: str


# The colours are Okabe and Ito's, chosen for colour-blind readers.
LOOKS = [
    Look("#0072b2", "o", "-"),
    Look("#d55e00", "s", "--"),
    Look("#009e73", "^", "-."),
    Look("#cc79a7", "D", ":"),
    Look("#e69f00", "v", "-"),
    Look("#222222", "P", "--"),
    Look("#56b4e9", "X", "-."),
]


def by_policy(
    frame: pd.DataFrame, column: str = "policy"
) -> Iterator[tuple[str, pd.DataFrame, Look]]:
    """Each policy's rows, in order of name, with a name for a label and a look."""
    for (policy, rows), look in zip(frame.groupby(column, dropna=False), cycle(LOOKS)):
        yield _text(name_of(policy)), rows, look


def _text(name: str) -> str:
    """Matplotlib reads $ as mathematics, and leaves a label that starts with _ out of a legend."""
    return (" " if name.startswith("_") else "") + name.replace("$", r"\$")


def finish(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label, axisbelow=True)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)


def _legend(axes: Axes, compared: str) -> None:
    axes.legend(frameon=False, title=None if compared == "policy" else _text(compared))


def curves(
    results: Results,
    column: str = "allocated_pct",
    /,
    *,
    start: int = 0,
    axes: Axes | None = None,
    **where: object,
) -> Axes:
    """A column of `curves` from `start` percent arrived: the mean, between the extreme seeds.

    As in the report, a line covers only the demand that every seed reaches.
    """
    points = results.setting("curves", **where)
    axes = axes or plt.subplots()[1]
    for policy, rows, look in by_policy(points, results.compared):
        seeds = rows.pivot(index="arrived_pct", columns="seed", values=column)
        seeds = seeds.interpolate("index", limit_area="inside").dropna().loc[start:]
        axes.plot(
            seeds.mean(axis=1),
            label=policy,
            color=look.colour,
            linestyle=look.dash,
            marker=look.marker,
            markevery=max(1, len(seeds) // 8),
        )
        low, high = seeds.min(axis=1), seeds.max(axis=1)
        axes.fill_between(seeds.index, low, high, color=look.colour, alpha=0.15, lw=0)
    finish(axes, "Arrived demand (% of GPU capacity)", _LABELS.get(column, column))
    _legend(axes, results.compared)
    return axes


def wait_cdf(results: Results, /, *, axes: Axes | None = None, **where: object) -> Axes:
    """The share of jobs that have started within each wait. The job must have `keep: [jobs]`.

    Jobs that never start count too, so a line need not reach 100%. A keyword may also name a
    column of `jobs`, such as `tenant`.
    """
    compared = results.compared
    jobs = results.setting("jobs", **where)
    runs = results["runs"].set_index("run_id").loc[jobs["run_id"].unique()]
    jobs = jobs.assign(weight=jobs["run_id"].map(weights(runs, compared)))
    axes = axes or plt.subplots()[1]
    for policy, rows, look in by_policy(jobs[jobs["counted"]], compared):
        share = 100 * rows.groupby("wait_s")["weight"].sum().cumsum() / rows["weight"].sum()
        axes.plot(
            share,
            drawstyle="steps-post",
            label=policy,
            color=look.colour,
            linestyle=look.dash,
            marker=look.marker,
            markevery=max(1, len(share) // 8),
        )
    axes.set_xscale("symlog", linthresh=1)
    axes.set(xlim=(0, None), ylim=(0, 102))
    finish(axes, "Wait (s)", "Jobs that have started (%)")
    _legend(axes, results.compared)
    return axes


def differences(results: Results, /, *, axes: Axes | None = None, **where: object) -> Axes:
    """Each paired difference from the baseline, with any 95% interval, the best on top."""
    comparisons = results.setting("comparisons", **where)
    column = difference_column(comparisons)
    axes = axes or plt.subplots(figsize=(7, 1 + 0.35 * len(comparisons)))[1]
    ranked = by_policy(comparisons.fillna({"rank": len(comparisons) + 1}), results.compared)
    for policy, rows, look in sorted(ranked, key=lambda each: -each[1]["rank"].iloc[0]):
        axes.plot(rows[column], [policy], color=look.colour, marker=look.marker)
        axes.hlines([policy], rows[f"{column}_low"], rows[f"{column}_high"], color=look.colour)
    axes.axvline(0, color="grey", linewidth=1)
    finish(axes, _text(f"{comparisons['metric'].iloc[0]}: {describe(comparisons)}"), "")
    return axes
