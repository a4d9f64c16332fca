from collections.abc import Callable
from os import PathLike
from typing import Any, Final, TypeAlias, TypedDict, type_check_only

__all__ = [
    "VERSION",
    "Failure",
    "compile",
    "describe_device",
    "device_names",
    "disassemble",
    "lift",
    "link",
    "llvm_version",
    "load_device",
    "named_device",
    "option_table",
    "parse_device",
    "report",
    "run_tool",
    "specialization_constants",
    "to_opencl_c",
]

_Fields: TypeAlias = dict[str, Any]
_Options: TypeAlias = list[tuple[str, str, str]]

VERSION: Final[str]

class Failure(Exception): ...

@type_check_only
class _Row(TypedDict):
    name: str
    aliases: list[str]
    form: str
    choices: list[str]
    help: str

@type_check_only
class _Compiled(TypedDict):
    binary: bytes
    kernels: list[str]
    interface: str | None
    warnings: list[_Fields]
    reasons: list[tuple[str, str, str, _Fields]]

@type_check_only
class _OpenClC(TypedDict):
    source: str
    build_options: str
    kernels: list[tuple[str, str]]
    warnings: list[_Fields]

def compile(ir: bytes, options: _Options) -> _Compiled: ...
def link(inputs: list[tuple[str, bytes]], options: _Options) -> _Compiled: ...
def lift(spirv: bytes, as_text: bool, constants: dict[int, bytes], options: _Options) -> bytes: ...
def to_opencl_c(spirv: bytes, cl_std: str, constants: dict[int, bytes], kernels: list[str]) -> _OpenClC: ...
def disassemble(spirv: bytes) -> str: ...
def specialization_constants(spirv: bytes) -> list[tuple[int, str]]: ...
def report(spirv: bytes) -> _Fields: ...
def llvm_version() -> int: ...
def option_table() -> list[_Row]: ...
def device_names() -> list[str]: ...
def named_device(name: str) -> str: ...
def load_device(name_or_path: str | PathLike[str]) -> str: ...
def parse_device(json: bytes) -> str: ...
def describe_device(platform_name: str, ask: Callable[[int], bytes], as_source: bool) -> str | None: ...
def run_tool(name: str, arguments: list[str]) -> int: ...
