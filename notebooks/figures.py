"""The notebooks' plots. Policies differ in marker and dash as well as in colour."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes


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


def by_policy(frame: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, Look]]:
    """Each policy's rows, in order of name, with the look that it has in every figure."""
    for (policy, rows), look in zip(frame.groupby("policy"), cycle(LOOKS)):
        yield str(policy), rows, look


def finish(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label, axisbelow=True)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)


def bands(axes: Axes, frame: pd.DataFrame, x: str, x_label: str, y_label: str) -> None:
    """A line for each policy's `mean` against the column x, in a band from `low` to `high`."""
    for policy, rows, look in by_policy(frame.sort_values(x)):
        axes.plot(
            rows[x],
            rows["mean"],
            label=policy,
            color=look.colour,
            linestyle=look.dash,
            marker=look.marker,
            markevery=max(1, len(rows) // 8),
        )
        axes.fill_between(rows[x], rows["low"], rows["high"], color=look.colour, alpha=0.15, lw=0)
    finish(axes, x_label, y_label)
    axes.legend(frameon=False)


def intervals(axes: Axes, frame: pd.DataFrame, x_label: str) -> None:
    """A point for each policy's `mean`, on a bar from `low` to `high`."""
    for policy, rows, look in by_policy(frame):
        axes.plot(rows["mean"], [policy], color=look.colour, marker=look.marker)
        axes.hlines([policy], rows["low"], rows["high"], color=look.colour)
    axes.axvline(0, color="grey", linewidth=1)
    finish(axes, x_label, "")
