import subprocess
import sys
from pathlib import Path

import spirvpasses
from spirvpasses import _native

BIN = Path(sys.executable).parent


def run(tool, *arguments, given=b""):
    """With no environment, so that nothing of LLVM's is within reach."""
    return subprocess.run([BIN / tool, *arguments], input=given, capture_output=True, env={}, check=False)


def test_the_tools_translate_as_the_functions_do(squares):
    spirv = run("spirv-llc", "-filetype=obj", squares, "-o", "-").stdout
    assert spirv == bytes(spirvpasses.compile(squares))
    assert run("spirv-clc", given=spirv).stdout.decode() == spirvpasses.to_opencl_c(spirv).source
    assert b"define spir_kernel void @squares" in run("spirv-translate", "-r", "-S", given=spirv).stdout
    assert run("spirv-device", "rusticl").stdout.decode() == spirvpasses.Device.named("rusticl").to_json()
    assert f"LLVM version {spirvpasses.LLVM_VERSION}".encode() in run("spirv-llc", "--version").stdout


def test_a_tool_has_its_own_messages_and_statuses():
    refused = run("spirv-llc", "--filetipe=obj")
    assert refused.returncode == 1 and b"filetype" in refused.stderr and b"Traceback" not in refused.stderr
    assert run("spirv-translate").returncode == 255


def test_a_file_name_need_not_be_text(squares, tmp_path):
    output = tmp_path / "caf\udce9.spv"
    assert run("spirv-llc", "-filetype=obj", squares, "-o", output).returncode == 0
    assert spirvpasses.link([output]).kernels == ("squares",)


def test_llvm_is_inside_and_hidden():
    assert b"LLVM" not in subprocess.check_output(["ldd", _native.__file__])
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "--format=just-symbols", _native.__file__])
    assert exported.split() == [b"PyInit__native"]
