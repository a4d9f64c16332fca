"""Builds pyopencl programs from LLVM IR. This module needs pyopencl, which `spirvpasses[opencl]` installs."""

from __future__ import annotations

import ctypes
import functools
import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence

import pyopencl as cl
from pyopencl import _cl

from . import _native
from ._compiling import compile
from ._devices import Device
from ._diagnostics import Diagnostic, TranslationWarning, invalid_option
from ._inputs import Ir
from ._options import OptionValue
from ._reading import OpenClC, to_opencl_c

__all__ = ["build", "describe", "takes_spirv"]


def build(
    context: cl.Context,
    ir: Ir,
    /,
    *,
    devices: Sequence[cl.Device] | None = None,
    build_options: Sequence[str] = (),
    as_source: bool | None = None,
    **options: OptionValue,
) -> cl.Program:
    """Compiles LLVM IR for the context's device, and gives the program that the driver has built from it.

    A driver that takes no SPIR-V gets OpenCL C; `as_source` makes that choice for any driver. The `options` are those
    of `compile`, and its warnings are issued as `TranslationWarning`.
    """
    if isinstance(build_options, str):
        raise TypeError("build_options is a list, with one text for each option")
    chosen = list(devices or context.devices)
    if as_source is None:
        as_source = not all(map(takes_spirv, chosen))
    if all(options.get(name) is None for name in ["device", "spirv_device", "device_json", "spirv_device_json"]):
        described = {describe(device, as_source=as_source) for device in chosen}
        if len(described) > 1:
            raise invalid_option("the context's devices differ; choose among them with devices=, or pass device=")
        options["device"] = described.pop()
    compiled = compile(ir, **options)
    _warn(compiled.warnings)
    if not as_source:
        program = cl.Program(context, bytes(compiled))
        program.build(list(build_options), chosen)
        return program
    translation = to_opencl_c(compiled)
    _warn(translation.warnings)
    return _build_source(context, translation, chosen, build_options)


def takes_spirv(device: cl.Device) -> bool:
    """Whether pyopencl can give this device SPIR-V, for which it uses a function of OpenCL 2.1."""
    version = tuple(map(int, re.findall(r"\d+", device.platform.version)[:2]))
    return version >= (2, 1) and b"SPIR-V" in _ask(device, cl.device_info.IL_VERSION)


def describe(device: cl.Device, *, as_source: bool | None = None) -> Device:
    """The description of a device, to pass as the option `device`.

    With `as_source`, or if the device takes no SPIR-V, it is for modules that go through `to_opencl_c`.
    """
    as_source = not takes_spirv(device) if as_source is None else as_source
    description = _native.describe_device(device.platform.name, functools.partial(_ask, device), as_source)
    if description is None:
        raise invalid_option(f"the device {device.name!r} takes no SPIR-V; leave out as_source=False")
    return Device(description)


class _SourceProgram(cl.Program):
    """As an attribute, a kernel has its name in the IR even if C cannot spell that."""

    def __init__(self, context: cl.Context, translation: OpenClC) -> None:
        self._names_in_source: Mapping[str, str] = translation.kernels
        super().__init__(context, translation.source)

    def __getattr__(self, attr: str) -> cl.Kernel:
        return super().__getattr__(self._names_in_source.get(attr, attr))


def _build_source(
    context: cl.Context, translation: OpenClC, devices: list[cl.Device], build_options: Sequence[str]
) -> cl.Program:
    def build_as(version_option: str) -> cl.Program:
        program = _SourceProgram(context, translation)
        # The caller cannot act on warnings about source that it has not written.
        program.build([version_option, "-w", *build_options], devices)
        return program

    try:
        return build_as(translation.build_options)
    except cl.RuntimeError as refusal:
        # A driver of OpenCL 3.0 may lack 2.0, or offer optional features such as images only in 3.0.
        if not all(device.version.startswith("OpenCL 3.") for device in devices):
            raise
        try:
            return build_as("-cl-std=CL3.0")
        except cl.RuntimeError as second:
            raise second from refusal


def _warn(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        warnings.warn(str(diagnostic), TranslationWarning, stacklevel=3)


@functools.cache
def _get_device_info() -> Callable[..., int]:
    """pyopencl refuses the questions that it does not know. This is the function of the loader that it is linked to."""
    function = ctypes.CDLL(_cl.__file__).clGetDeviceInfo
    function.argtypes = [ctypes.c_void_p, ctypes.c_uint32, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p]
    return function


def _ask(device: cl.Device, question: int) -> bytes:
    """Empty if the device does not know the question."""
    get_info, size = _get_device_info(), ctypes.c_size_t()
    if get_info(device.int_ptr, question, 0, None, ctypes.byref(size)) != 0:
        return b""
    answer = ctypes.create_string_buffer(size.value)
    return answer.raw if get_info(device.int_ptr, question, size, answer, None) == 0 else b""
