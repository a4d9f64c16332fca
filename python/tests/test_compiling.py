import pickle
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import spirvpasses

ASSEMBLY = """
define spir_func void @_Z4stopv() noinline { call void asm sideeffect "hlt", ""()
  ret void }
define spir_kernel void @k() { call spir_func void @_Z4stopv()
  ret void }
"""
CALLER = """
declare i32 @seven()
define spir_kernel void @k(ptr addrspace(1) %out) {
  %n = call i32 @seven()
  store i32 %n, ptr addrspace(1) %out
  ret void
}
"""


def test_every_form_of_input_gives_the_same_valid_module(squares):
    expected = bytes(spirvpasses.compile(squares.read_text()))
    subprocess.run(["spirv-val", "-"], input=expected, check=True)
    text = squares.read_bytes()
    bitcode = subprocess.check_output(["llvm-as", squares, "-o", "-"])
    for ir in [squares, text, bytearray(text), memoryview(text), bitcode, "\ufeff" + squares.read_text()]:
        assert bytes(spirvpasses.compile(ir)) == expected


@pytest.mark.parametrize("wrong", [None, 5, ["define"]])
def test_other_inputs_are_a_type_error(wrong):
    with pytest.raises(TypeError):
        spirvpasses.compile(wrong)


def test_the_result_has_kernels_and_warnings():
    compiled = spirvpasses.compile(CALLER + 'define spir_kernel void @"größe"() { ret void }')
    assert compiled.kernels == ("k", "größe")
    [warning] = compiled.warnings
    assert warning.kind == "warning" and "seven" in str(warning)
    assert pickle.loads(pickle.dumps(compiled)) == compiled


def test_the_explanation_has_places():
    ir = "define spir_kernel void @k(ptr addrspace(1) %p) { store double 1.0, ptr addrspace(1) %p\n ret void }"
    assert spirvpasses.compile(ir).explanation == ()
    [reason] = [it for it in spirvpasses.compile(ir, explain=True).explanation if it.name == "Float64"]
    assert (reason.topic, reason.place.function) == ("capability", "k")


def test_a_syntax_error_has_its_line_and_column():
    with pytest.raises(spirvpasses.InvalidInputError) as raised:
        spirvpasses.compile("define void @f() {\n  frobnicate\n}")
    assert (raised.value.place.line, raised.value.place.column) == (2, 3)
    assert "frobnicate" in str(raised.value)


def test_a_refusal_has_its_function_and_kernel_and_survives_pickling():
    with pytest.raises(spirvpasses.UnsupportedError) as raised:
        spirvpasses.compile(ASSEMBLY)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.place.function, error.place.demangled_function, error.place.kernel) == ("_Z4stopv", "stop()", "k")
    assert "hlt" in error.place.instruction and str(error) == str(raised.value)


def test_a_refusal_has_its_place_in_the_source():
    source = b'kernel void k(void) {\n  __asm__ volatile("hlt");\n}'
    clang = ["clang", "--target=spirv64", "-g", "-xcl", "-c", "-emit-llvm", "-o", "-", "-"]
    with pytest.raises(spirvpasses.Error) as raised:
        spirvpasses.compile(subprocess.check_output(clang, input=source))
    assert (raised.value.place.source_line, raised.value.place.source_column) == (2, 3)


def test_inputs_are_linked_and_named():
    library = spirvpasses.compile("define i32 @seven() { ret i32 7 }")
    linked = spirvpasses.link([CALLER, library], whole_program=True)
    assert linked.kernels == ("k",) and not linked.warnings
    with pytest.raises(spirvpasses.InvalidInputError) as raised:
        spirvpasses.link({"caller.ll": CALLER, "broken.ll": "define oops"})
    assert raised.value.place.input == "broken.ll"


def test_threads_get_the_same_module(squares):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: bytes(spirvpasses.compile(squares)), range(64)))) == 1


def test_python_runs_during_a_compile():
    ir = "\n".join(f"define i128 @f{n}(i128 %x) {{ %y = mul i128 %x, %x\n ret i128 %y }}" for n in range(1000)).encode()
    thread = threading.Thread(target=spirvpasses.compile, args=[ir])
    times = [time.monotonic()]
    thread.start()
    while thread.is_alive():
        times.append(time.monotonic())
        time.sleep(0.001)
    times.append(time.monotonic())
    longest_wait = max(later - earlier for earlier, later in pairwise(times))
    assert longest_wait < (times[-1] - times[0]) / 2


def test_a_module_for_vulkan_says_how_to_launch_it(squares):
    assert spirvpasses.compile(squares).interface is None
    [kernel] = spirvpasses.compile(squares, triple="spirv64-unknown-vulkan1.3").interface["kernels"]
    assert (kernel["name"], [argument["kind"] for argument in kernel["arguments"]]) == ("squares", ["address"])
