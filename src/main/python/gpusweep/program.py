"""Starts the gpusweep program, which does all the simulating and judging."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable

StrPath = str | os.PathLike[str]
Progress = Callable[[str], object]


class GpusweepError(RuntimeError):
    """A command that did not succeed. The status is 1 if runs failed, and 2 for bad input."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def command(
    *arguments: StrPath,
    stdin: str = "",
    progress: Progress | None = print,
    launcher: StrPath | None = None,
) -> str:
    """Runs a command, passes each line that it prints to `progress`, and returns them all.

    The launcher is the one given, else `GPUSWEEP_LAUNCHER`, else `gpusweep` on the PATH.
    """
    named = os.fspath(launcher or os.environ.get("GPUSWEEP_LAUNCHER") or "gpusweep")
    # A Path drops its leading "./", and must not be looked for on the PATH for that.
    found = shutil.which(os.path.join(os.curdir, named) if launcher else named)  # noqa: PTH118
    if found is None:
        raise FileNotFoundError(
            f"{named}: no such program; put gpusweep's launcher on the PATH,"
            " or name it in GPUSWEEP_LAUNCHER"
        )
    lines = []
    # A file, since writing to a pipe could block while the program prints.
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        with subprocess.Popen(
            [found, *arguments],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stdout or []:
                    lines.append(line.rstrip("\n"))
                    if progress:
                        progress(lines[-1])
            except BaseException:
                # An interrupted cell must not leave a sweep that holds the folder.
                process.terminate()
                raise
    if process.returncode != 0:
        errors = [line for line in lines if line.startswith(("error", "failed"))] or lines[-5:]
        raise GpusweepError("\n".join(errors), process.returncode)
    return "\n".join(lines)
