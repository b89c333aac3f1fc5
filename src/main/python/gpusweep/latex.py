"""A ranking as a table for a paper."""

import pandas as pd

from gpusweep._columns import describe, difference_column, name_of, weights
from gpusweep.results import Results

_SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def latex_table(results: Results, /, *, digits: int = 2, **where: object) -> str:
    """One setting's ranking, with paired differences and 95% intervals. It needs booktabs."""
    rows = results.setting("comparisons", **where).sort_values("rank", kind="stable")
    compared = results.compared
    column = difference_column(rows)
    metric = rows["metric"].iloc[0]
    means = _means(results.setting("runs", **where), compared, metric)
    if column == "difference_gpus" and metric.endswith("_milli"):
        metric = metric.removesuffix("_milli") + " (GPUs)"
        means = {name: mean / 1000 for name, mean in means.items()}
    header = ["Rank", compared, "Seeds", *([metric] if means else []), describe(rows), "Verdict"]
    lines = []
    for row in rows.to_dict("records"):
        margin = row[f"{column}_high"] - row[column]
        difference = f"{row[column]:+.{digits}f}" + (
            rf" \pm {margin:.{digits}f}" if margin > 0 else ""
        )
        mean = means.get(name_of(row[compared]))
        cells = [
            "" if pd.isna(row["rank"]) else str(int(row["rank"])),
            _escape(name_of(row[compared])),
            str(row["seeds"]),
            *(["" if pd.isna(mean) else f"{mean:.{digits}f}"] if means else []),
            "" if row["verdict"] == "baseline" or pd.isna(row[column]) else f"${difference}$",
            row["verdict"],
        ]
        lines.append(" & ".join(cells) + r" \\")
    return "\n".join(
        [
            r"\begin{tabular}{rl" + "r" * (len(header) - 3) + "l}",
            r"\toprule",
            " & ".join(map(_escape, header)) + r" \\",
            r"\midrule",
            *lines,
            r"\bottomrule",
            r"\end{tabular}",
            "",
        ]
    )


def _means(runs: pd.DataFrame, compared: str, metric: str) -> dict[str, float]:
    """Empty for a measure that is worked out from another table."""
    if metric not in runs:
        return {}
    runs = runs[runs[metric].notna()]
    weighted = runs[metric] * weights(runs, compared)
    return dict(weighted.groupby(runs[compared].map(name_of)).sum())


def _escape(text: str) -> str:
    return "".join(_SPECIAL.get(character, character) for character in text)
