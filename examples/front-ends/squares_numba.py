"""Has Numba compile a function for one work-item, and runs it as a kernel on the first OpenCL device."""

from typing import Any

import numba
import numpy as np
import pyopencl as cl

import spirvpasses

# Numba's functions take a place for their result and one for an exception, and return a status.
KERNEL = """
declare i64 @get_global_id(i32)
declare i32 @"{symbol}"(ptr, ptr, i64)

define spir_kernel void @squares(ptr %out) {{
  %exception = alloca ptr
  %id = call i64 @get_global_id(i32 0)
  %result = getelementptr i32, ptr %out, i64 %id
  %status = call i32 @"{symbol}"(ptr %result, ptr %exception, i64 %id)
  ret void
}}
"""


def square(item: int) -> int:
    return item**2


function: Any = numba.njit("uint32(int64)")(square)
[signature] = function.signatures
kernel = KERNEL.format(symbol=function.overloads[signature].fndesc.mangled_name)
module = spirvpasses.link([function.inspect_llvm(signature), kernel], triple="spirv64", whole_program=True)

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue, values = cl.CommandQueue(context), np.empty(8, np.uint32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, values.nbytes)
cl.Program(context, bytes(module)).build().squares(queue, values.shape, None, buffer)
cl.enqueue_copy(queue, values, buffer)
print(*values)
