"""Time, memory and size beside llc and the Khronos translator, on folders of bitcode."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from measure import CLC, COMPILE, LIFT, LLC, TOOLS, Command, Cost, measure, print_table

# Each folder, and every how many of its modules are taken.
SUITES = {"hashcat": 1, "darktable": 1, "piglit": 7}
FLOOR: Command = [TOOLS / "examples/read-and-verify"]
WHOLE: Command = [*COMPILE, "--whole-program"]
# The peer after LLVM's own way to drop what hashcat's kernels, whose names start with m and a number, do not reach.
TRIM_FIRST = """opt -passes=internalize,globaldce '-internalize-public-api-list=m[0-9]*' "$1" -o "$3.bc" \
    && exec "$0" "$3.bc" -o "$3"
"""


@dataclass
class Comparison:
    work: str
    peer: str
    ours: Cost
    theirs: Cost

    @property
    def speed(self) -> float:
        return self.theirs.seconds / self.ours.seconds


def total(costs: list[Cost]) -> Cost:
    return Cost(sum(c.seconds for c in costs), max(c.mebibytes for c in costs), sum(c.output_bytes for c in costs))


def compare(work: str, sources: list[Path], ours: Command, peers: dict[str, Command], out: Path) -> list[Comparison]:
    """The tools take turns on each module. A peer is compared on the modules that it does not fail."""
    pairs: dict[str, list[tuple[Cost, Cost]]] = {name: [] for name in peers}
    for source in sources:
        own = measure(ours, source, out)
        if own is None:
            raise SystemExit(f"{ours[0]} fails on {source}")
        for name, command in peers.items():
            if theirs := measure(command, source, out):
                pairs[name].append((own, theirs))
    return [
        Comparison(work, name, total([pair[0] for pair in costs]), total([pair[1] for pair in costs]))
        for name, costs in pairs.items()
        if costs
    ]


def one_kernel(tool: Command, work: str, modules: list[Path], out: Path) -> Comparison:
    """Each hashcat module's last kernel, beside all of the module."""
    part, whole = [], []
    for module in modules:
        name = re.findall(rb"(?<!\w)m\d{5}_\w+", module.read_bytes())[-1].decode()
        if (own := measure([*tool, f"--kernel={name}"], module, out)) and (every := measure(tool, module, out)):
            part.append(own)
            whole.append(every)
    return Comparison(f"hashcat, one kernel to {work}", "ours, without `--kernel`", total(part), total(whole))


def run(inputs: Path, translator: str, scratch: Path) -> list[Comparison]:
    found = []
    for suite, every in SUITES.items():
        sources = sorted((inputs / suite).glob("*.bc"))[::every]
        if not sources:
            raise SystemExit(f"{inputs / suite} holds no bitcode; docs/reference/performance.md says how to make it")
        peers = {"llc": LLC, "Khronos": [translator]} | ({"reading and verifying": FLOOR} if suite == "hashcat" else {})
        found += compare(f"{suite}, to SPIR-V", sources, COMPILE, peers, scratch / "out.spv")
        if suite == "hashcat":
            trimmed: Command = ["sh", "-c", TRIM_FIRST, translator]
            others = {"Khronos": [translator], "`opt`, then Khronos": trimmed, "reading and verifying": FLOOR}
            # At -O0, an inline function of C may have no definition.
            whole = [source for source in sources if measure(WHOLE, source, scratch / "out.spv")]
            print(f"{len(whole)} of the {len(sources)} modules of {suite} are whole programs")
            found += compare(f"{suite}, whole program", whole, WHOLE, others, scratch / "out.spv")
        modules = [scratch / f"{source.stem}.spv" for source in sources]
        for source, module in zip(sources, modules, strict=True):
            measure(COMPILE, source, module)
        found += compare(f"{suite}, to LLVM IR", modules, LIFT, {"Khronos": [translator, "-r"]}, scratch / "out.bc")
        if suite == "hashcat":
            found += [one_kernel(tool, work, modules, scratch / "out") for tool, work in [(LIFT, "LLVM IR"), (CLC, "OpenCL C")]]
    head = ["Work", "Peer", "Ours", "Peer's", "Times as fast", "Our peak", "Peer's", "Our size against the peer's"]
    print_table(head, [row(comparison) for comparison in found])
    return found


def row(found: Comparison) -> list[str]:
    ours, theirs = found.ours, found.theirs
    size = f"{ours.output_bytes / theirs.output_bytes:.2f}" if theirs.output_bytes else ""
    times = [f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s", f"{found.speed:.2f}"]
    return [found.work, found.peer, *times, f"{ours.mebibytes:.0f} MiB", f"{theirs.mebibytes:.0f} MiB", size]
