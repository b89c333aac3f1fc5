"""Runs gpusweep's sweeps and reads their results. `gpusweep.figures` draws them."""

from gpusweep.latex import latex_table
from gpusweep.program import GpusweepError, command
from gpusweep.results import Results
from gpusweep.sweep import run

__all__ = ["GpusweepError", "Results", "command", "latex_table", "run"]
