"""Starts gpusweep from a notebook, and finds its folders."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

import duckdb

PROJECT = Path(__file__).resolve().parent.parent
RESULTS = Path(os.environ.get("GPUSWEEP_NOTEBOOK_RESULTS") or PROJECT / "results" / "notebooks")


def gpusweep(*arguments: str | Path) -> None:
    """Runs a command and shows its output as it comes. Raises unless the command succeeds."""
    command = [PROJECT / "gpusweep", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        for line in process.stdout or []:
            print(line, end="")
    if process.returncode != 0:
        raise RuntimeError(f"gpusweep ended with status {process.returncode}; see its output above")


def sweep(name: str, job: Mapping[str, object], *flags: str) -> Path:
    """Computes the job's runs that the result folder of this name lacks, and returns the folder."""
    RESULTS.mkdir(parents=True, exist_ok=True)
    job_file = RESULTS / f"{name}.json"
    job_file.write_text(json.dumps(job, indent=2, default=str), encoding="utf-8")
    gpusweep("run", job_file, "--out", RESULTS / name, *flags)
    return RESULTS / name


def tables(folder: Path) -> list[Path]:
    """The table folders of a result folder."""
    found = sorted({file.parent for file in folder.glob("[a-z]*/*.parquet")})
    if not found:
        raise FileNotFoundError(f"{folder} holds no result tables")
    return found


def connect(folder: Path) -> duckdb.DuckDBPyConnection:
    """A DuckDB connection with a view for each table of a result folder."""
    connection = duckdb.connect()
    for table in tables(folder):
        connection.read_parquet(str(table / "*.parquet")).create_view(table.name)
    return connection
