"""The FGD paper's published results, and figures that lay gpusweep's over them."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gpusweep.figures import by_policy, finish

KEY = ["workload", "policy", "seed", "arrived_pct"]
FILES = {
    "allocated_pct": "analysis_allo_discrete.csv",
    "fragmented_pct": "analysis_frag_discrete.csv",
    "fragmented_idle_pct": "analysis_frag_ratio_discrete.csv",
}
POLICIES = {
    "01-Random": "random",
    "02-DotProd": "dot-product",
    "03-GpuClustering": "gpu-clustering",
    "04-GpuPacking": "gpu-packing",
    "05-BestFit": "best-fit",
    "06-FGD": "fgd",
}
LEGEND = "Lines: gpusweep. Markers: published."
HATCHES = ["", "//", "..", "\\\\", "--", "xx"]


def data_folder() -> Path:
    """The folder that `dataset:` stands for in a job."""
    if chosen := os.environ.get("GPUSWEEP_DATA"):
        return Path(chosen)
    usual = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return Path(os.environ.get("XDG_CACHE_HOME") or usual) / "gpusweep"


def published() -> pd.DataFrame:
    """The published points, in the shape of the `curves` table."""
    columns = []
    for column, name in FILES.items():
        file = data_folder() / "openb" / "published" / name
        if not file.is_file():
            raise FileNotFoundError(f"{file} is missing; run `./gpusweep data fetch openb` first")
        wide = pd.read_csv(file).rename(columns={"sc_policy": "policy"})
        wide["policy"] = wide["policy"].map(POLICIES)
        percents = [heading for heading in wide.columns if heading.isdigit()]
        long = wide.melt(KEY[:3], percents, var_name="arrived_pct", value_name=column)
        columns.append(long.astype({"arrived_pct": int}).set_index(KEY))
    return pd.concat(columns, axis=1).reset_index()


def curves(axes: Axes, points: pd.DataFrame, column: str, y_label: str, every: int) -> None:
    """Medians over seeds: ours as lines in their quartile bands, the published as markers."""
    for policy, rows, look in by_policy(points):
        ours = rows.groupby("arrived_pct")[column]
        theirs = rows.groupby("arrived_pct")[f"{column}_published"].median()[::every]
        median = ours.median()
        axes.plot(median, color=look.colour, linestyle=look.dash, zorder=3)
        axes.fill_between(
            median.index, ours.quantile(0.25), ours.quantile(0.75), color=look.colour, alpha=0.15
        )
        axes.plot(theirs, look.marker, color=look.colour, fillstyle="none")
        axes.plot([], [], label=policy, color=look.colour, ls=look.dash, marker=look.marker)
    finish(axes, "Arrived demand (% of GPU capacity)", y_label)


def bars(axes: Axes, points: pd.DataFrame, workloads: Mapping[str, str], x_label: str) -> None:
    """Unallocated GPUs once 100% has arrived: ours as bars, the published means as markers."""
    full = points[points["arrived_pct"] == 100]
    names = [f"openb_pod_list_{name}" for name in workloads]
    width = 0.8 / len(POLICIES)
    for index, (policy, rows, look) in enumerate(by_policy(full)):
        x = np.arange(len(names)) - 0.4 + (index + 0.5) * width
        groups = rows.groupby("workload")
        axes.bar(
            x,
            groups["unallocated_pct"].mean().loc[names],
            width,
            yerr=groups["unallocated_pct"].std().loc[names].fillna(0),
            label=policy,
            color=look.colour,
            edgecolor="white",
            hatch=HATCHES[index % len(HATCHES)],
        )
        theirs = groups["unallocated_pct_published"].mean().loc[names]
        axes.plot(x, theirs, "o", color="black", mfc="white", label="" if index else "published")
    axes.set_xticks(range(len(names)), list(workloads.values()))
    finish(axes, x_label, "Unallocated GPUs (%)")
    axes.grid(visible=False, axis="x")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
