"""LLVM IR to SPIR-V."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._diagnostics import Diagnostic, Place, call, diagnostics_from
from ._inputs import Ir, ir_bytes
from ._options import OptionValue, settings


@dataclass(frozen=True)
class Reason:
    """One thing that a module asks of its driver, or emulates."""

    topic: str
    """`version`, `capability`, `extension` or `emulation`."""
    name: str
    cause: str
    place: Place


@dataclass(frozen=True)
class Compiled:
    """A SPIR-V module, which `bytes` gives, and what is known about it."""

    _binary: bytes = field(repr=False)
    kernels: tuple[str, ...]
    """The names of its entry points."""
    warnings: tuple[Diagnostic, ...]
    explanation: tuple[Reason, ...]
    """Empty without the option `explain`."""
    interface: dict[str, Any] | None = field(default=None, repr=False, hash=False)
    """For Vulkan, how to launch the kernels: the object that `--interface` writes as JSON."""

    def __bytes__(self) -> bytes:
        return self._binary


def compile(ir: Ir, /, **options: OptionValue) -> Compiled:
    """Compiles LLVM IR, as text or bitcode, to SPIR-V. `OPTIONS` lists the options.

    LLVM's own reader parses the input, and it can crash on damaged bitcode.
    """
    return _compiled(call(_native.compile, ir_bytes(ir), settings(options)))


def link(inputs: Mapping[str, Ir] | Iterable[Ir], /, **options: OptionValue) -> Compiled:
    """Links LLVM IR, archives of bitcode and SPIR-V modules, and compiles the result.

    Messages call an input by its key in a mapping, by its path, or by its position.
    """
    if isinstance(inputs, str | bytes):
        raise TypeError("link takes a list of inputs, and compile takes one")
    if isinstance(inputs, Mapping):
        named = list(inputs.items())
    else:
        named = [(str(ir) if isinstance(ir, os.PathLike) else f"input {at}", ir) for at, ir in enumerate(inputs)]
    return _compiled(call(_native.link, [(_printable(name), ir_bytes(ir)) for name, ir in named], settings(options)))


def _printable(name: str) -> str:
    """A file's name need not be UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def _compiled(fields: _native._Compiled) -> Compiled:
    reasons = tuple(Reason(topic, name, cause, Place(**place)) for topic, name, cause, place in fields["reasons"])
    warnings, interface = diagnostics_from(fields["warnings"]), json.loads(fields["interface"] or "null")
    return Compiled(fields["binary"], tuple(fields["kernels"]), warnings, reasons, interface)
