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
    """Runs a command, and returns its standard output, which holds no warnings.

    `progress` gets the warnings and the progress as they come, and then the lines of the output.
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
    notices = []
    tell = progress or (lambda _: None)
    # Files, since a second pipe could block while the program prints.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin.encode())
        given.seek(0)
        with subprocess.Popen(
            [found, *arguments],
            stdin=given,
            stdout=printed,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stderr or []:
                    notices.append(line.rstrip("\n"))
                    tell(notices[-1])
            except BaseException:
                # An interrupted cell must not leave a sweep that holds the folder.
                process.terminate()
                raise
        printed.seek(0)
        output = printed.read().decode(errors="replace").removesuffix("\n")
    for line in output.splitlines():
        tell(line)
    if process.returncode != 0:
        errors = [line for line in notices if line.startswith(("error", "failed"))]
        raise GpusweepError("\n".join(errors or notices[-5:]), process.returncode)
    return output
