#!/usr/bin/env python3
"""Prints the licences of the crates that are linked into the package. Flags such as --features go to Cargo."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

SHIPPED = ["spirvpasses", "spirvpasses-plugin", "spirvpasses-capi", "spirvpasses-layer"]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked", *sys.argv[1:]], text=True)


def main() -> None:
    packages = [f"--package={name}" for name in SHIPPED]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *packages)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = subprocess.check_output(["rustc", "--print=host-tuple"], text=True).strip()
    print("The tools and the C library hold parts of LLVM and its libclc, whose licence is that of the file LICENSE,")
    print("of Rust's standard library (MIT OR Apache-2.0), and of these crates.")
    printed: dict[str, str] = {}
    for crate in json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={host}"))["packages"]:
        if crate["source"] is None or (crate["name"], "v" + crate["version"]) not in linked:
            continue
        print(f"\n===== {crate['name']} {crate['version']}: {crate['license']}")
        for path in sorted(Path(crate["manifest_path"]).parent.iterdir()):
            if path.is_file() and path.name.upper().startswith(("LICEN", "COPY", "NOTICE")):
                text, label = path.read_text(), f"{path.name} of {crate['name']}"
                first = printed.setdefault(text, label)
                print(f"\n--- {label}\n\n{text}" if first == label else f"\n--- {label}: the same as {first}")


if __name__ == "__main__":
    main()
