"""What Vulkan costs: the kernels' run time beside GLSL's, and the compile time beside that for OpenCL."""

from __future__ import annotations

import subprocess
from pathlib import Path

from kernels import FOLDER, build, race
from measure import COMPILE, Command, measure, print_table
from peers import SUITES, WHOLE, compare

VULKAN: Command = [*COMPILE, "-mtriple=spirv64-unknown-vulkan1.3"]
GLSLANG: Command = ["glslangValidator", "--quiet", "--target-env", "vulkan1.2", "-e", "k", "--source-entrypoint", "main"]
BESIDE_GLSL = ["matrix", "reduction", "hash"]


def run(inputs: Path, scratch: Path) -> None:
    ours, theirs, rows = scratch / "first.spv", scratch / "second.spv", []
    for name in BESIDE_GLSL:
        subprocess.run([*GLSLANG, FOLDER / f"{name}.comp", "-o", theirs], check=True)
        rows.append(race(name, build(name, VULKAN, [], ours), theirs, "vulkan"))
    print_table(["Kernel", "Ours", "From GLSL", "Our time against it"], rows)
    rows = []
    for suite, every in SUITES.items():
        sources = [source for source in sorted((inputs / suite).glob("*.bc"))[::every] if measure(WHOLE, source, ours)]
        for found in compare(suite, sources, VULKAN, {"OpenCL": WHOLE}, ours):
            times = [f"{cost.seconds:.2f} s" for cost in (found.ours, found.theirs)]
            rows.append([suite, str(len(sources)), *times, f"{1 / found.speed:.2f}"])
    print_table(["Inputs", "Modules", "For Vulkan", "For OpenCL", "Ratio"], rows)
