#!/usr/bin/env python3
"""Prints src/bin/shared/hot-functions.txt: the functions that the tools run for a small kernel.

It needs valgrind, and the release build. Run it by way of scripts/with-tools.
"""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / "target/release"
SOURCES = ["bench/kernels/*.cl", "llc-tests/builtins/conversions.cl", "llc-tests/builtins/images.cl", "examples/*.cl"]
# A start this long is seldom shared, and does not change with the last parameters.
LONGEST = 72
# What fewer inputs need is not worth a place.
LEAST_INPUTS = 2


def pattern(symbol: str) -> str:
    """The start of a mangled name, less the hashes that change from one build of Rust code to the next."""
    symbol = re.sub(r"(?<=17h)[0-9a-f]{16}E.*|\.llvm\.\d+$", "", symbol)
    symbol = re.sub(r"Cs[0-9A-Za-z]+_", "Cs*_", symbol) if symbol.startswith("_R") else symbol
    # LLVM has one section for both forms of a constructor or destructor.
    symbol = re.sub(r"([CD])[12](?=[EI])", r"\1?", symbol)
    if len(symbol) <= LONGEST or not symbol.endswith("17h"):
        return symbol[:LONGEST]
    return f"{symbol[:LONGEST // 2]}*{symbol[-LONGEST // 2:]}"


def functions_run(tool: Path, arguments: Iterable[str | Path], profile: Path) -> set[str]:
    valgrind = ["valgrind", "-q", "--tool=callgrind", "--demangle=no", "--compress-strings=no"]
    subprocess.run([*valgrind, f"--callgrind-out-file={profile}", tool, *arguments], check=True)
    return set(re.findall(r"^fn=([\w$.]+)", profile.read_text(), re.MULTILINE))


def names_by_alias(tool: Path) -> dict[str, list[str]]:
    """Equal functions are merged, and any of their names may be that of the section."""
    at_address = defaultdict(list)
    for line in subprocess.check_output(["nm", "--defined-only", tool], text=True).splitlines():
        address, _, name = line.split(maxsplit=2)
        at_address[address].append(name)
    return {name: names for names in at_address.values() for name in names}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bitcode, module, output, profile = (Path(folder) / name for name in ["in.bc", "in.spv", "out", "profile"])
        runs: dict[str, list[str | Path]] = {
            "spirv-llc": ["-mtriple=spirv64-unknown-unknown", "-filetype=obj", bitcode, "-o", module],
            "spirv-translate": ["-r", module, "-o", output],
        }
        aliases = {tool: names_by_alias(TOOLS / tool) for tool in runs}
        counts: dict[str, Counter[str]] = {tool: Counter() for tool in runs}
        for source in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
            for level in ["-O0", "-O2"]:
                clang = ["clang", "--target=spirv64", "-cl-std=CL2.0", "-c", "-emit-llvm", level]
                subprocess.run([*clang, source, "-o", bitcode], check=True)
                for tool, arguments in runs.items():
                    ran = functions_run(TOOLS / tool, arguments, profile)
                    counts[tool].update({pattern(name) for one in ran for name in aliases[tool].get(one, [])})
    hot = [name for count in counts.values() for name in sorted(count) if count[name] >= LEAST_INPUTS]
    print("# Written by scripts/list-hot-functions.py. Each line is the start of a function's name, as a linker's pattern.")
    print(*dict.fromkeys(name for name in hot if not name.startswith("_GLOBAL__")), sep="\n")


if __name__ == "__main__":
    main()
