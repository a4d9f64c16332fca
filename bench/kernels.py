"""How fast the driver runs what we write: beside llc's module, and emulation beside the native form."""

from __future__ import annotations

import subprocess
from pathlib import Path

from measure import COMPILE, LLC, TOOLS, Command, print_table

FOLDER = Path(__file__).parent / "kernels"
BESIDE_LLC = ["matrix", "bodies", "hash", "mandelbrot"]
FLOAT_ATOMICS = "--spirv-ext=+SPV_EXT_shader_atomic_float_add"


def build(name: str, compiler: Command, flags: list[str], output: Path) -> Path:
    clang: Command = ["clang", "--target=spirv64", "-O2", "-cl-std=CL2.0", "-c", "-emit-llvm", *flags, "-o", "-"]
    bitcode = subprocess.run([*clang, FOLDER / f"{name}.cl"], stdout=subprocess.PIPE, check=True).stdout
    subprocess.run([*compiler, "-o", output], input=bitcode, check=True)
    return output


def race(label: str, first: Path, second: Path, *driver: str) -> list[str]:
    timer: Command = [TOOLS / "examples/time-on-driver", first, second, *driver]
    ours, other, ratio = map(float, subprocess.check_output(timer).split())
    return [label, f"{1000 * ours:.1f} ms", f"{1000 * other:.1f} ms", f"{ratio:.2f}"]


def run(scratch: Path) -> None:
    first, second = scratch / "first.spv", scratch / "second.spv"
    rows = [race(f"{name}; llc", build(name, COMPILE, [], first), build(name, LLC, [], second)) for name in BESIDE_LLC]
    rows.append(race(f"{BESIDE_LLC[-1]}; the same module", first, first))
    loop, native = build("sum", COMPILE, [], first), build("sum", [*COMPILE, FLOAT_ATOMICS], [], second)
    rows.append(race("float atomics as loops; the extension", loop, native))
    print_table(["Kernel; beside", "Ours", "The other", "Our time against it"], rows)
