"""What each lowering costs, beside the same work as an expert would write it in OpenCL C."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from kernels import build, race
from measure import COMPILE, Command, print_table

WITH_DRIVER = Path(__file__).parent.parent / "scripts/with-driver"
GPU = "bmg"
# What is lowered, its kernel in kernels/lowered, and the flags under which it is.
LOWERINGS = [
    ("`i128` products", "wide_product", []),
    ("`i128` remainders", "wide_division", []),
    ("Vectors of seven lanes", "odd_vectors", []),
    ("Atomics on bytes", "byte_atomics", []),
    ("Tagged generic pointers", "generic_pointers", ["--avoid-spirv-capabilities=GenericPointer"]),
    ("Virtual calls", "virtual_calls", []),
    ("Recursion", "recursion", []),
    ("A bounds check between barriers", "bounds_check", []),
    ("Exact `fdiv`", "exact_division", []),
]
# Without the last flag, clang allows a division an error of 2.5 ulps.
LOWERED = ["-DLOWERED", "-cl-fp32-correctly-rounded-divide-sqrt"]


def on_gpu(module: Path) -> tuple[int, int]:
    """The bytes of machine code and of private memory that Intel's GPU compiler gives the module."""
    ocloc: Command = [WITH_DRIVER, "igc", "ocloc", "compile", "-q", "-spirv_input", "-device", GPU, "-output_no_suffix"]
    binary = module.with_suffix(".bin")
    subprocess.run([*ocloc, "-file", module, "-output", binary.stem], cwd=module.parent, check=True)
    sections = subprocess.check_output(["llvm-size", "-A", binary], text=True)
    code = sum(int(size) for size in re.findall(r"^\.text\S*\s+(\d+)", sections, re.MULTILINE))
    notes = subprocess.check_output(["llvm-objcopy", "--dump-section=.ze_info=/dev/stdout", binary, "/dev/null"], text=True)
    return code, sum(int(size) for size in re.findall(r"^\s+(?:private|spill)_size:\s+(\d+)", notes, re.MULTILINE))


def run(scratch: Path) -> None:
    rows = []
    for label, name, flags in LOWERINGS:
        lowered = build(f"lowered/{name}", [*COMPILE, *flags], LOWERED, scratch / "lowered.spv")
        by_hand = build(f"lowered/{name}", COMPILE, [], scratch / "by_hand.spv")
        sizes = [f"{ours}, {other}" for ours, other in zip(on_gpu(lowered), on_gpu(by_hand), strict=True)]
        rows.append([*race(label, lowered, by_hand), *sizes])
    print_table(["Lowering", "Ours", "By hand", "Ratio", "Bytes of GPU code", "Bytes of private memory"], rows)
