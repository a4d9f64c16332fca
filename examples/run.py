"""Compiles LLVM IR in memory, and runs its kernel `squares` on the first OpenCL device: python3 run.py squares.ll"""

import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p, sizeof, string_at
from pathlib import Path


class Handle(c_void_p):
    """As a subclass, it stays a pointer where ctypes would hand out an int."""


lib = CDLL("libspirvpasses_c.so.0")
lib.spirvpasses_compile.restype = lib.spirvpasses_result_data.restype = Handle
lib.spirvpasses_result_size.restype, lib.spirvpasses_result_text.restype = c_size_t, c_char_p
SPIRVPASSES_LOG = 1


def compile_ir(ir: bytes) -> bytes:
    result = lib.spirvpasses_compile(ir, c_size_t(len(ir)), None)
    try:
        if lib.spirvpasses_result_status(result) != 0:
            raise ValueError(lib.spirvpasses_result_text(result, SPIRVPASSES_LOG, c_size_t(0)).decode())
        return string_at(lib.spirvpasses_result_data(result), lib.spirvpasses_result_size(result))
    finally:
        lib.spirvpasses_result_free(result)


cl = CDLL("libOpenCL.so.1")
DEVICE_TYPE_ALL, MEM_WRITE_ONLY = c_uint64(0xFFFFFFFF), c_uint64(2)


def call(name: str, *arguments: object) -> None:
    if status := cl["cl" + name](*arguments):
        sys.exit(f"cl{name} failed with status {status}")


def create(name: str, *arguments: object) -> Handle:
    function = cl["clCreate" + name]
    function.restype = Handle
    handle: Handle = function(*arguments, None)
    return handle or sys.exit(f"clCreate{name} failed")


spirv = compile_ir(Path(sys.argv[1]).read_bytes())
platform, device, values = Handle(), Handle(), (c_uint32 * 8)()
size = c_size_t(sizeof(values))
call("GetPlatformIDs", 1, byref(platform), None)
call("GetDeviceIDs", platform, DEVICE_TYPE_ALL, 1, byref(device), None)
context = create("Context", None, 1, byref(device), None, None)
program = create("ProgramWithIL", context, spirv, c_size_t(len(spirv)))
call("BuildProgram", program, 1, byref(device), None, None, None)
kernel = create("Kernel", program, b"squares")
buffer = create("Buffer", context, MEM_WRITE_ONLY, size, None)
queue = create("CommandQueueWithProperties", context, device, None)
call("SetKernelArg", kernel, 0, c_size_t(sizeof(buffer)), byref(buffer))
call("EnqueueNDRangeKernel", queue, kernel, 1, None, byref(c_size_t(len(values))), None, 0, None, None)
call("EnqueueReadBuffer", queue, buffer, 1, c_size_t(0), size, values, 0, None, None)
print(*values)
