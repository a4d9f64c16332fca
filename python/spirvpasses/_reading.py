"""All that starts from SPIR-V. Such input is never trusted."""

from __future__ import annotations

import operator
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, overload

from . import _native
from ._diagnostics import Diagnostic, call, diagnostics_from, invalid_option
from ._inputs import Binary, binary_bytes
from ._options import OptionValue, settings

Constants: TypeAlias = Mapping[int, bool | int | float | bytes]
"""Specialization constants by SpecId. `bytes` are the value's bits, lowest first."""


@dataclass(frozen=True)
class OpenClC:
    """A module as OpenCL C."""

    source: str = field(repr=False)
    build_options: str
    """What to give to `clBuildProgram`."""
    kernels: Mapping[str, str]
    """By entry point, the kernel's name in the source. It differs only if C cannot spell the original."""
    warnings: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class Report:
    """What a module asks of its consumer."""

    version: str
    memory_model: str
    addressing_model: str
    capabilities: list[str]
    extensions: list[str]
    instruction_sets: list[str]


@overload
def lift(spirv: Binary, /, *, text: Literal[True], constants: Constants | None = None, **options: OptionValue) -> str: ...
@overload
def lift(
    spirv: Binary, /, *, text: Literal[False] = False, constants: Constants | None = None, **options: OptionValue
) -> bytes: ...
def lift(spirv: Binary, /, *, text: bool = False, constants: Constants | None = None, **options: OptionValue) -> str | bytes:
    """Reads SPIR-V into LLVM IR, which is bitcode unless `text` is set."""
    binary = binary_bytes(spirv)
    ir = call(_native.lift, binary, text, _packed(binary, constants), settings(options))
    return ir.decode(errors="surrogateescape") if text else ir


def to_opencl_c(
    spirv: Binary, /, *, cl_std: str = "CL3.0", constants: Constants | None = None, kernel: str | Sequence[str] = ()
) -> OpenClC:
    """Writes SPIR-V in the oldest OpenCL C that can express it, and fails if that is later than `cl_std`."""
    binary = binary_bytes(spirv)
    kernels = kernel.split(",") if isinstance(kernel, str) else list(kernel)
    fields = call(_native.to_opencl_c, binary, cl_std, _packed(binary, constants), kernels)
    warnings = diagnostics_from(fields["warnings"])
    return OpenClC(fields["source"], fields["build_options"], dict(fields["kernels"]), warnings)


def disassemble(spirv: Binary, /) -> str:
    """The module as assembly, which `spirv-as` reads."""
    return call(_native.disassemble, binary_bytes(spirv))


def report(spirv: Binary, /) -> Report:
    """The module's version, capabilities and extensions."""
    return Report(**call(_native.report, binary_bytes(spirv)))


def specialization_constants(spirv: Binary, /) -> dict[int, str]:
    """By SpecId, the type of each constant that can be set, such as `i1`, `i32` or `f64`."""
    return dict(call(_native.specialization_constants, binary_bytes(spirv)))


def _packed(spirv: bytes, constants: Constants | None) -> dict[int, bytes]:
    if not constants:
        return {}
    types = specialization_constants(spirv)
    packed = {}
    for spec_id, value in constants.items():
        if spec_id not in types:
            raise invalid_option(f"the module has no specialization constant {spec_id!r}; it has {sorted(types)}")
        try:
            packed[spec_id] = value if isinstance(value, bytes) else _bits(value, types[spec_id])
        except (KeyError, OverflowError, TypeError, struct.error):
            cause = f"specialization constant {spec_id} is an {types[spec_id]}, which cannot hold {value!r}"
            raise invalid_option(cause) from None
    return packed


def _bits(value: Any, type_name: str) -> bytes:
    width = int(type_name[1:])
    if type_name[0] == "f":
        return struct.pack({16: "<e", 32: "<f", 64: "<d"}[width], value)
    number = operator.index(value)
    # SPIR-V's integers have no sign, so either reading of the bits will do.
    if not -(1 << width - 1) <= number < 1 << width:
        raise OverflowError
    return (number % (1 << width)).to_bytes((width + 7) // 8, "little")
