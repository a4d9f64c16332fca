"""Runs one command and says what it cost."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

TOOLS = Path(os.environ.get("SPIRVPASSES_BIN", Path(__file__).parent.parent / "target/release"))
LLC_FLAGS = ["-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj"]
COMPILE: Command = [TOOLS / "spirv-llc", *LLC_FLAGS]
LIFT: Command = [TOOLS / "spirv-translate", "-r"]
CLC: Command = [TOOLS / "spirv-clc"]
LLC: Command = ["llc", *LLC_FLAGS]
MORE_RUNS = 2
LONG_RUN_SECONDS = 4


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    output_bytes: int


def measure(command: Command, source: Path, output: Path) -> Cost | None:
    """The least wall time of some runs, and the peak of memory. None if the command fails."""
    whole: Command = [*command, source, "-o", output]

    def timed(line: Command) -> float | None:
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        status = subprocess.run(line, stderr=subprocess.DEVNULL, check=False).returncode
        return None if status else time.perf_counter() - start

    # A child's peak would include this process's own, so GNU time, which is small, stands between them once.
    peak = output.with_suffix(".peak")
    least = timed(["time", "-f%M", "-o", peak, *whole])
    if least is None:
        return None
    for _ in range(MORE_RUNS if least < LONG_RUN_SECONDS else 0):
        least = min(least, timed(whole) or least)
    return Cost(least, int(peak.read_text()) / 1024, output.stat().st_size if output.exists() else 0)


def print_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = ["| " + " | ".join(row) + " |" for row in [head, *rows]]
    print(lines[0], "|---" * len(head) + "|", *lines[1:], "", sep="\n", flush=True)
