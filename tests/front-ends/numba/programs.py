"""Programs for Numba. Usage: programs.py host, which prints what the interpreter gives, or programs.py FOLDER [-g],
which writes the IR of each program and of a kernel that calls it."""

import math
import sys
from pathlib import Path

import numba
from numba import types

ITEMS = 64


def collatz(words, item):
    number, steps = (words[item] >> 12) + 1, 0
    while number != 1:
        number = 3 * number + 1 if number % 2 else number // 2
        steps += 1
    return steps


def tuples(words, item):
    weights, total = (3, -1, 4, 1, -5), 0
    for at, weight in enumerate(weights):
        quotient, rest = divmod(int(words[(item + at) % ITEMS] >> 4) - 10**8, weight)
        total += abs(quotient) + rest**2
    return total


def mandelbrot(words, item):
    point, z = complex((words[item] % 256) / 100 - 2, item / 64), 0j
    for step in range(12):
        z = z * z + point
        if abs(z) > 2:
            return step
    return 99


def functions(words, item):
    x = (words[item] >> 22) / 128 + 0.5
    return int(100 * (math.sin(x) + math.log(x) + math.sqrt(x) + math.erf(x) + x**1.5 + 5)) + round(x)


def loops(words, item):
    total = 0
    for at in range(item, ITEMS):
        total += (words[at] >> 16) * at
    return total


PROGRAMS = [collatz, tuples, mandelbrot, functions, loops]
KERNEL = """
declare i64 @get_global_id(i32)
declare i32 @"{symbol}"(ptr, ptr, ptr, i64)
define spir_kernel void @{name}(ptr %input, ptr %output) {{
  %exception = alloca ptr
  %id = call i64 @get_global_id(i32 0)
  %result = getelementptr i64, ptr %output, i64 %id
  %status = call i32 @"{symbol}"(ptr %result, ptr %exception, ptr %input, i64 %id)
  ret void
}}
"""

if sys.argv[1] == "host":
    words = [(item + 1) * 2654435761 % 2**32 for item in range(ITEMS)]
    for program in PROGRAMS:
        for item in range(ITEMS):
            print(program.__name__, item, program(words, item))
else:
    signature = types.int64(types.CPointer(types.uint32), types.int64)
    for program in PROGRAMS:
        compiled, name = numba.njit(signature, debug="-g" in sys.argv)(program), program.__name__
        symbol = compiled.overloads[signature.args].fndesc.mangled_name
        Path(sys.argv[1], f"{name}.ll").write_text(compiled.inspect_llvm(signature.args))
        Path(sys.argv[1], f"{name}.wrapper.ll").write_text(KERNEL.format(symbol=symbol, name=name))
