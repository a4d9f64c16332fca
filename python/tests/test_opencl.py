import json
import subprocess

import numpy as np
import pyopencl as cl
import pytest

import spirvpasses
import spirvpasses.opencl

# A volatile variable that is written needs OpenCL C 2.0, or 3.0 on PoCL.
COUNTER = """
@count = addrspace(1) global i32 41
define spir_kernel void @next.one(ptr addrspace(1) %out) {
  %old = load volatile i32, ptr addrspace(1) @count
  %new = add i32 %old, 1
  store volatile i32 %new, ptr addrspace(1) @count
  store i32 %new, ptr addrspace(1) %out
  ret void
}
"""
RUN_COUNTER = f"""
import sys, warnings, numpy as np, pyopencl as cl, spirvpasses.opencl
warnings.simplefilter("ignore", spirvpasses.TranslationWarning)
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
program = spirvpasses.opencl.build(context, {COUNTER!r}, as_source=eval(sys.argv[1]))
queue, value, buffer = cl.CommandQueue(context), np.zeros(1, np.int32), cl.Buffer(context, 0, 4)
getattr(program, "next.one")(queue, (1,), None, buffer)
cl.enqueue_copy(queue, value, buffer)
print(value[0], "source" if "kernel void" in (program.source or "") else "SPIR-V")
"""


@pytest.fixture(scope="module")
def context():
    return cl.Context(cl.get_platforms()[0].get_devices()[:1])


@pytest.mark.parametrize("driver", ["default", "oclgrind"])
def test_the_example_runs(on_driver, driver):
    assert on_driver(driver, "run.py", "squares.ll") == "0 1 4 9 16 25 36 49"


@pytest.mark.parametrize(
    ("driver", "as_source", "form"), [("default", None, "SPIR-V"), ("pocl", True, "source"), ("oclgrind", None, "source")]
)
def test_a_driver_gets_what_it_takes_and_the_kernel_keeps_its_name(on_driver, driver, as_source, form):
    assert on_driver(driver, "-c", RUN_COUNTER, str(as_source)) == f"42 {form}"


def test_the_description_is_the_one_that_the_tool_gives(context):
    described = spirvpasses.opencl.describe(context.devices[0])
    assert json.loads(described.to_json()) == json.loads(subprocess.check_output(["spirv-device", "0"]))


def test_the_module_is_compiled_for_the_device(context):
    too_much = context.devices[0].local_mem_size + 1
    ir = f"""@big = internal addrspace(3) global [{too_much} x i8] undef
        define spir_kernel void @k() {{ store volatile i8 1, ptr addrspace(3) @big\n ret void }}"""
    with pytest.raises(spirvpasses.Error, match="local memory"):
        spirvpasses.opencl.build(context, ir)


@pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")
def test_options_and_warnings_pass_through(context):
    ir = "define void @plain.c(ptr %out) { store i32 7, ptr %out\n ret void }"
    with pytest.warns(spirvpasses.TranslationWarning, match="renamed"):
        program = spirvpasses.opencl.build(context, ir, as_source=True, kernel="plain.c", build_options=["-cl-opt-disable"])
    queue, value, buffer = cl.CommandQueue(context), np.zeros(1, np.int32), cl.Buffer(context, 0, 4)
    getattr(program, "plain.c")(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, value, buffer)
    assert value[0] == 7
    assert "-cl-opt-disable" in program.get_build_info(context.devices[0], cl.program_build_info.OPTIONS)
