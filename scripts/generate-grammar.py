#!/usr/bin/env python3
"""Writes what rspirv's grammar lacks: versions, aliases, and enumerants as rows.

Usage: scripts/generate-grammar.py spirv.core.grammar.json > crates/module/src/grammar/generated.rs

The JSON file is part of Khronos's SPIRV-Headers (conda-forge: spirv-headers).
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Row = dict[str, Any]

QUANTIFIERS = {"": "one", "?": "optional", "*": "many"}


def listed(items: Iterable[object]) -> str:
    return "&[" + ", ".join(json.dumps(item) for item in items) + "]"


def versions(row: Row) -> str:
    first, last = row.get("version", "1.0"), row.get("lastVersion", "1.6")
    return "EXTENSION_ONLY" if first == "None" else f"minor({first[2:]}, {last[2:]})"


def enumerant(kind: str, row: Row, capabilities: dict[str, int]) -> str:
    value = int(str(row["value"]), 0)
    parameters = ", ".join(f"{QUANTIFIERS[p.get('quantifier', '')]}({p['kind']})" for p in row.get("parameters", []))
    needed = listed(capabilities[name] for name in row.get("capabilities", []))
    names = listed([row["enumerant"], *row.get("aliases", [])])
    gate = f"gate({needed}, {listed(row.get('extensions', []))}, {versions(row)})"
    return f"    enumerant({kind}, {value}, {names}, &[{parameters}], {gate}),"


def main() -> None:
    grammar = json.loads(Path(sys.argv[1]).read_text())
    kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"] if "enumerants" in kind}
    capabilities = {
        name: row["value"]
        for row in kinds["Capability"]["enumerants"]
        for name in [row["enumerant"], *row.get("aliases", [])]
    }
    print("//! Written by scripts/generate-grammar.py from Khronos's grammar. Do not edit.\n")
    print("use super::rows::*;\nuse super::{Enumerant, OperandKind, OperandKind::*, Versions};\n")
    masks = ", ".join(name for name, kind in kinds.items() if kind["category"] == "BitEnum")
    print(f"pub(super) static MASKS: &[OperandKind] = &[{masks}];\n")
    print("/// Instructions that are in core SPIR-V. The rest need an extension.")
    print("pub(super) static CORE_INSTRUCTIONS: &[(u16, Versions)] = &[")
    core = [f"({row['opcode']}, {versions(row)})," for row in grammar["instructions"] if row["version"] != "None"]
    for start in range(0, len(core), 6):
        print("    " + " ".join(core[start : start + 6]))
    print("];\n\npub(super) static INSTRUCTION_ALIASES: &[(&str, u16)] = &[")
    for row in grammar["instructions"]:
        for alias in row.get("aliases", []):
            print(f'    ("{alias[2:]}", {row["opcode"]}),')
    print("];\n\npub(super) static ENUMERANTS: &[Enumerant] = &[")
    for name, kind in kinds.items():
        for row in sorted(kind["enumerants"], key=lambda row: int(str(row["value"]), 0)):
            print(enumerant(name, row, capabilities))
    print("];")


if __name__ == "__main__":
    main()
