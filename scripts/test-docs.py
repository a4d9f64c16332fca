#!/usr/bin/env python3
"""Runs the commands in README.md and docs/. Usage: scripts/test-docs.py PREFIX [PAGE...]

PREFIX holds an unpacked package. Each page runs as one script, in a new folder that is also its home, with
kernel.{cl,ll,bc,spv,spvasm}, the plugin, and links to the checkout's folders. Its commands are the lines of `sh`
blocks, and the spans of code that run a tool on one of those kernels. A `c` block is a program, which is built and run.
In a `console` block, each command follows `$ `, and must print the lines below it; `...` stands for what is left out.
tests/doc-commands.txt says what runs in the place of a command that is too slow, or would run this script.
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
TOOL = r"(?:spirv-\w+|clang|opt|llc) "
COMMANDS = re.compile(
    rf"^```(?P<language>\w*)\n(?P<block>.*?)^```$|`(?P<span>{TOOL}[^`\n]*\bkernel\.[^`\n]*)`"
    rf"|^ {{4}}(?P<indented>(?:{TOOL}|cargo |scripts/)[^\n]*)",
    re.MULTILINE | re.DOTALL,
)
PRELUDE = """
set -euo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
run_by() { grep -qF -e "$2" "$CHECKOUT/$1"; }
shows() {
  local printed part
  printed=$(eval "$1" 2>&1) || true
  for part in "${@:2}"; do
    [[ $printed == *"$part"* ]] || { printf '%s\\n' "$1 does not print: $part" "$printed" >&2; return 1; }
  done
}
ln -s "$CHECKOUT"/{scripts,examples,docs,tests,llc-tests} "$PREFIX/lib/libspirvpasses.so" .
ln -s "${CARGO_TARGET_DIR:-$CHECKOUT/target}" target
cp examples/saxpy.cl kernel.cl
clang --target=spirv64 -O2 -c -emit-llvm kernel.cl -o kernel.bc
llvm-dis kernel.bc -o kernel.ll
spirv-llc -filetype=obj kernel.bc -o kernel.spv
spirv-dis kernel.spv -o kernel.spvasm
"""


def stand_ins() -> dict[re.Pattern[str], str]:
    lines = (CHECKOUT / "tests/doc-commands.txt").read_text().splitlines()
    rows = [line.split(" => ") for line in lines if line and not line.startswith("#")]
    return {re.compile(pattern.strip()): replacement for pattern, replacement in rows}


def commands(page: str) -> Iterator[str]:
    for found in COMMANDS.finditer(page):
        if found["language"] == "sh":
            lines = found["block"].replace("\\\n", " ").splitlines()
            yield from (re.sub(r"\s+# .*", "", line) for line in lines)
        elif found["language"] == "console":
            for step in re.split(r"^\$ ", found["block"], flags=re.MULTILINE)[1:]:
                typed, *shown = (part.strip() for part in re.split(r"\n|\.\.\.", step) if part.strip())
                yield shlex.join(["shows", typed, *shown]) if shown else typed
        elif found["language"] == "c":
            build = "cc -Wall -Werror -xc - $(pkg-config --cflags --libs spirvpasses) -o from-page"
            yield f"{build} <<<{shlex.quote(found['block'])}; ./from-page"
        elif found["language"] == "python":
            yield f"python3 -c {shlex.quote(found['block'])}"
        elif command := found["span"] or found["indented"]:
            yield command.replace(r"\|", "|")


def run(script: str, prefix: Path) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path.home()
        environment = {
            "CARGO_HOME": str(home / ".cargo"),
            "RUSTUP_HOME": str(home / ".rustup"),
            **os.environ,
            "CHECKOUT": str(CHECKOUT),
            "PREFIX": str(prefix),
            "HOME": folder,
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
            "LD_LIBRARY_PATH": f"{prefix}/lib:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":"),
        }
        return subprocess.run(
            ["bash", "-c", PRELUDE + script],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            check=False,
        )


def broken_links(page: Path) -> Iterator[str]:
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", COMMANDS.sub("", page.read_text())):
        other = page.parent / target if target else page
        if not other.exists():
            yield target
        elif anchor:
            titles = re.findall(r"^#+ (.*)", other.read_text(), re.MULTILINE)
            if anchor not in (re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles):
                yield f"{target}#{anchor}"


def main() -> int:
    prefix, chosen = Path(sys.argv[1]).resolve(), [Path(name) for name in sys.argv[2:]]
    readme, manual = CHECKOUT / "README.md", sorted((CHECKOUT / "docs").rglob("*.md"))
    replacements = stand_ins()
    unused = set() if chosen else set(replacements)
    index = CHECKOUT / "docs/README.md"
    names = [page.relative_to(index.parent) for page in manual if page != index]
    faults = [f"docs/README.md does not list {name}" for name in names if f"]({name})" not in index.read_text()]
    total = replaced = 0
    for page in chosen or [readme, *manual]:
        script = []
        for command in commands(page.read_text()):
            total += 1
            for pattern, replacement in replacements.items():
                if found := pattern.fullmatch(command):
                    command, replaced = found.expand(replacement), replaced + 1
                    unused.discard(pattern)
                    break
            script.append(command)
        if script and (finished := run("\n".join(script), prefix)).returncode != 0:
            faults.append(f"{page.name}:\n{finished.stderr[-3000:]}")
        faults += [f"{page.name}: the link {link} leads nowhere" for link in broken_links(page)]
    faults += [f"no page has a command like {pattern.pattern}" for pattern in unused]
    print(*faults, f"{total} commands, {replaced} of them by a stand-in; {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
