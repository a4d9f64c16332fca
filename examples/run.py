"""Compiles LLVM IR in memory, and runs its kernel `squares` on the first OpenCL device: python3 run.py squares.ll

It needs the Python package, with its extra `opencl`.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl

import spirvpasses.opencl

# Some drivers write a log for every build, and pyopencl warns about each log.
warnings.simplefilter("ignore", cl.CompilerWarning)

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
try:
    program = spirvpasses.opencl.build(context, Path(sys.argv[1]))
except spirvpasses.Error as error:
    sys.exit(f"error: {error}")

queue = cl.CommandQueue(context)
values = np.empty(8, np.uint32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, values.nbytes)
program.squares(queue, values.shape, None, buffer)
cl.enqueue_copy(queue, values, buffer)
print(*values)
