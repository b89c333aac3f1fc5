"""What figures and tables both need to know of the columns."""

import re
from datetime import timedelta

import pandas as pd

_UNITS = {"difference_gpus": " (GPUs)", "difference_pods": " (pods)", "difference_s": " (s)"}
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


def matches(cells: pd.Series, value: object) -> pd.Series:
    """Which cells hold a value. A time may be given in any unit, as in a job."""
    if value is None:
        return cells.isna()
    same = cells == value
    seconds = _seconds(value)
    if seconds is None or same.any():
        return same
    return cells.isin([cell for cell in cells.unique() if _seconds(cell) == seconds])


def _seconds(value: object) -> float | None:
    if isinstance(value, timedelta):
        return round(value.total_seconds(), 3)
    time = re.fullmatch(r"(\d+(?:\.\d+)?)(ms|[smhd])", str(value))
    return round(float(time[1]) * _SECONDS[time[2]], 3) if time else None


def name_of(cell: object) -> str:
    """A value of an axis as a job would have it."""
    return "none" if pd.isna(cell) else f"{cell:.12g}" if isinstance(cell, float) else str(cell)


def difference_column(comparisons: pd.DataFrame) -> str:
    """The one of a setting's differences that has a unit, if any has."""
    return next((column for column in _UNITS if comparisons[column].notna().any()), "difference")


def describe(comparisons: pd.DataFrame) -> str:
    unit = _UNITS.get(difference_column(comparisons), "")
    return f"Difference from {comparisons['baseline'].iloc[0]}{unit}"


def weights(runs: pd.DataFrame, compared: str) -> pd.Series:
    """Each run's share of its policy's mean. Seeds that replay one window count as one."""
    policy = runs[compared].map(name_of)
    windows = runs.get("window_start_s")
    sample = runs["seed"] if windows is None or windows.isna().all() else windows
    sharing = sample.groupby([policy, sample]).transform("size")
    return 1 / sharing / sample.groupby(policy).transform("nunique")
