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


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    output_bytes: int


def measure(command: Command, source: Path, output: Path, repeats: int = 1) -> Cost | None:
    """The least wall time of some runs, and the peak of memory. None if the command fails."""
    # A child's peak would include this process's own, so GNU time, which is small, stands between them.
    peak, times = output.with_suffix(".peak"), []
    for _ in range(repeats):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        whole: Command = ["time", "-f%M", "-o", peak, *command, source, "-o", output]
        if subprocess.run(whole, stderr=subprocess.DEVNULL, check=False).returncode:
            return None
        times.append(time.perf_counter() - start)
    return Cost(min(times), int(peak.read_text()) / 1024, output.stat().st_size if output.exists() else 0)


def print_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = ["| " + " | ".join(row) + " |" for row in [head, *rows]]
    print(lines[0], "|---" * len(head) + "|", *lines[1:], "", sep="\n", flush=True)
