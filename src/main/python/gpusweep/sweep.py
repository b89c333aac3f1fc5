"""Runs a job."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from pathlib import Path

from gpusweep.program import Progress, StrPath, command
from gpusweep.results import Results


def run(
    job: Mapping[str, object] | StrPath,
    out: StrPath,
    *flags: str,
    compare: str | None = None,
    baseline: str | float | None = None,
    rank_by: str | None = None,
    progress: Progress | None = print,
    launcher: StrPath | None = None,
) -> Results:
    """Computes the job's runs that the local folder `out` lacks, and opens that folder.

    The job is a dict with the keys of a job file, whose paths start from the working directory, or
    else a job file or a result folder. Further arguments are flags of `gpusweep run`.
    """
    if "://" in os.fspath(out):
        raise ValueError(f"{out} is not a local folder; gpusweep.command() can run into a URI")
    choices = {"compare": compare, "baseline": baseline, "rank-by": rank_by}
    inline = isinstance(job, Mapping)
    command(
        "run",
        "-" if isinstance(job, Mapping) else Path(job).absolute(),
        f"--out={Path(out).expanduser()}",
        *(f"--{name}={value}" for name, value in choices.items() if value is not None),
        *flags,
        stdin=json.dumps(job, default=_plain, ensure_ascii=False, indent=1) if inline else "",
        progress=progress,
        launcher=launcher,
    )
    return Results(out, launcher=launcher)


def _plain(value: object) -> object:
    """What JSON lacks, as a job file would have it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, timedelta):
        return f"{value.total_seconds()}s"
    if isinstance(value, range) and value.step == 1 and len(value) > 1000:
        return f"{value.start}..{value.stop - 1}"
    if hasattr(value, "tolist"):  # NumPy's and pandas' numbers and arrays
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a job cannot hold {value!r}")
