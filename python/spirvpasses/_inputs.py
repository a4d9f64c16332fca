"""What a caller may pass as a module."""

from __future__ import annotations

import os
from pathlib import Path
from typing import SupportsBytes, TypeAlias

Binary: TypeAlias = bytes | bytearray | memoryview | SupportsBytes | os.PathLike[str]
"""The bytes of a module, or its file."""
Ir: TypeAlias = str | Binary
"""A `str` is the text of IR, and never a file's name."""


def binary_bytes(module: Binary) -> bytes:
    if isinstance(module, os.PathLike):
        return Path(module).read_bytes()
    if isinstance(module, bytes | bytearray | memoryview | SupportsBytes):
        return bytes(module)
    raise TypeError(f"a module is bytes or a pathlib.Path, not {type(module).__name__}")


def ir_bytes(ir: Ir) -> bytes:
    return ir.encode(errors="surrogateescape") if isinstance(ir, str) else binary_bytes(ir)
