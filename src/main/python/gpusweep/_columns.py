"""What figures and tables both need to know of the columns."""

import pandas as pd

_UNITS = {"difference_gpus": " (GPUs)", "difference_pods": " (pods)", "difference_s": " (s)"}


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
