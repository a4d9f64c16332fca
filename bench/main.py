"""Prints the tables of docs/reference/performance.md."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

import chart
import growth
import kernels
import lowerings
import peers
import vulkan

PARTS = ["peers", "kernels", "lowerings", "vulkan", "growth"]
CACHE = Path.home() / ".cache/spirv-score"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--inputs", type=Path, default=CACHE, help="has the folders hashcat, darktable and piglit")
    parser.add_argument("--translator", help="llvm-spirv for LLVM 22, or a command like it")
    parser.add_argument("--chart", type=Path, help="where to draw the ratios, as SVG")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    if not shutil.which("time"):
        parser.error("GNU time is needed: install the package time")
    parts = options.parts or PARTS
    if "vulkan" in parts and not shutil.which("glslangValidator"):
        parser.error("a compiler for GLSL is needed: install the package glslang-tools")
    with tempfile.TemporaryDirectory() as folder:
        if "peers" in parts:
            translator = options.translator or shutil.which(options.inputs / "peer/translator") or "llvm-spirv"
            comparisons = peers.run(options.inputs, str(translator), Path(folder))
            if options.chart:
                options.chart.write_text(chart.draw(comparisons))
        if "kernels" in parts:
            kernels.run(Path(folder))
        if "lowerings" in parts:
            lowerings.run(Path(folder))
        if "vulkan" in parts:
            vulkan.run(options.inputs, Path(folder))
        if "growth" in parts:
            growth.run(Path(folder))


if __name__ == "__main__":
    main()
