"""A back end from LLVM IR to SPIR-V for compute kernels, which also reads SPIR-V and writes it as OpenCL C.

Every translation works from memory to memory, releases the GIL, and raises a subclass of `Error`.
`spirvpasses.opencl` builds pyopencl programs.
"""

from . import _native
from ._compiling import Compiled, Reason, compile, link
from ._devices import Device
from ._diagnostics import (
    Diagnostic,
    Error,
    InternalError,
    InvalidInputError,
    InvalidOptionError,
    LimitError,
    NeedsExtensionError,
    NeedsVersionError,
    Place,
    TranslationWarning,
    UnsupportedError,
)
from ._options import OPTIONS, Option, OptionValue
from ._reading import OpenClC, Report, disassemble, lift, report, specialization_constants, to_opencl_c

__version__: str = _native.VERSION
LLVM_VERSION: int = _native.llvm_version()
"""The major version of the LLVM inside. Bitcode is read up to that version, and IR is written in it."""

__all__ = [
    "LLVM_VERSION",
    "OPTIONS",
    "Compiled",
    "Device",
    "Diagnostic",
    "Error",
    "InternalError",
    "InvalidInputError",
    "InvalidOptionError",
    "LimitError",
    "NeedsExtensionError",
    "NeedsVersionError",
    "OpenClC",
    "Option",
    "OptionValue",
    "Place",
    "Reason",
    "Report",
    "TranslationWarning",
    "UnsupportedError",
    "compile",
    "disassemble",
    "lift",
    "link",
    "report",
    "specialization_constants",
    "to_opencl_c",
]
