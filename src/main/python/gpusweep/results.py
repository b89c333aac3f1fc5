"""A result folder as data frames."""

import json
from pathlib import Path

import pandas as pd

from gpusweep._columns import matches
from gpusweep.program import StrPath, command

# Tables that a job asks for with `keep`, which may be deleted whole.
_OPTIONAL = {"jobs", "nodes", "placements", "stages"}


class Results:
    """A local result folder. One that is incomplete is refused unless `partial` is true."""

    def __init__(
        self, folder: StrPath, *, partial: bool = False, launcher: StrPath | None = None
    ) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self._launcher = launcher
        self._manifest = json.loads((self.folder / "gpusweep.json").read_text(encoding="utf-8"))
        if self._manifest["format_version"] > 1:
            raise ValueError(f"{folder} has a later format than this package reads")
        if not partial and (amiss := self._amiss()):
            raise ValueError(f"{folder} is incomplete: {amiss}; run it again, or pass partial=True")

    def _amiss(self) -> str:
        if self._manifest["outcome"]["status"] not in ("complete", "failed"):
            return "its latest sweep has not finished"
        for table, written in self._manifest.get("files", {}).items():
            found = len(self._files(table))
            if found != written and (found or table not in _OPTIONAL):
                return f"{table} has {found} of {written} files"
        return ""

    def _files(self, table: str) -> list[Path]:
        return sorted((self.folder / table).glob("part-*.parquet"))

    @property
    def tables(self) -> list[str]:
        """The names of the tables that the folder has."""
        return [
            name
            for name in [*self._manifest["tables"], "summary", "comparisons"]
            if self._files(name)
        ]

    @property
    def axes(self) -> list[str]:
        """The columns that tell runs apart, other than the seed and a policy's own weights."""
        keys = self._manifest["keys"]
        return [key["name"] for key in keys if key["name"] != "seed" and not key["of_policy"]]

    @property
    def compared(self) -> str:
        """The axis whose values `comparisons` ranks."""
        rows = self.table("comparisons")
        return str(rows["compared"].iloc[0]) if "compared" in rows else "policy"

    def table(self, name: str, /, **where: object) -> pd.DataFrame:
        """A table, or its rows with these values, in order of axes and seed. None finds nulls."""
        if name not in self.tables:
            hint = (
                f"add keep: [{name}] to the job" if name in _OPTIONAL else f"it has {self.tables}"
            )
            raise KeyError(f"{self.folder} has no table {name}; {hint}")
        rows = pd.read_parquet(self.folder / name)
        for column, value in where.items():
            rows = rows[matches(rows[column], value)]
        order = [column for column in [*self.axes, "seed"] if column in rows]
        return rows.sort_values(order, kind="stable", ignore_index=True)

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.table(name)

    def setting(self, name: str, /, **where: object) -> pd.DataFrame:
        """The same, where the values must leave one setting, so that no figure pools several."""
        rows = self.table(name, **where)
        if rows.empty:
            raise ValueError(f"no row of {name} has {where}")
        compared = self.compared
        for axis in self.axes:
            if axis != compared and rows[axis].nunique(dropna=False) > 1:
                raise ValueError(f"choose one {axis} of {rows[axis].unique().tolist()}")
        return rows

    def report(self, *flags: str) -> Path:
        """Writes the HTML report, and returns its path."""
        command("report", self.folder, *flags, progress=None, launcher=self._launcher)
        return self.folder / "report.html"

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"
