import subprocess

import pytest

import spirvpasses


def test_spirv_goes_back_to_ir_and_on_again(squares):
    compiled = spirvpasses.compile(squares)
    assert "_Z13get_global_idj" in spirvpasses.lift(compiled, text=True)
    assert "__spirv_BuiltIn" in spirvpasses.lift(compiled, text=True, target_env="SPV-IR")
    bitcode = spirvpasses.lift(compiled)
    assert bitcode.startswith(b"BC") and spirvpasses.compile(bitcode).kernels == ("squares",)


def test_opencl_c_has_its_options_and_names(with_constants):
    translation = spirvpasses.to_opencl_c(spirvpasses.compile(with_constants))
    assert translation.build_options == "-cl-std=CL1.2" and translation.kernels["five"] == "five"
    assert f"kernel void {translation.kernels['sum.all']}(" in translation.source
    assert "renamed" in translation.warnings[0].message
    clang = ["clang", "--target=spirv64", "-xcl", translation.build_options, "-fsyntax-only", "-"]
    subprocess.run(clang, input=translation.source, text=True, check=True)


def test_one_kernel_can_be_read_alone(with_constants):
    compiled = spirvpasses.compile(with_constants)
    assert list(spirvpasses.to_opencl_c(compiled, kernel=["five"]).kernels) == ["five"]
    ir = spirvpasses.lift(compiled, text=True, kernel="five")
    assert "@five(" in ir and "sum.all" not in ir
    with pytest.raises(spirvpasses.InvalidOptionError, match="did you mean 'five'"):
        spirvpasses.to_opencl_c(compiled, kernel="fife")


def test_the_version_of_opencl_c_has_a_ceiling():
    ir = """@g = addrspace(1) global i32 0
        define spir_kernel void @k() { store volatile i32 1, ptr addrspace(1) @g\n ret void }"""
    with pytest.raises(spirvpasses.NeedsVersionError):
        spirvpasses.to_opencl_c(spirvpasses.compile(ir), cl_std="CL1.2")


def test_constants_are_packed_by_their_types(with_constants):
    compiled = spirvpasses.compile(with_constants)
    assert spirvpasses.specialization_constants(compiled) == {7: "i32", 8: "i1", 9: "i64"}
    assert "-12345" in spirvpasses.lift(compiled, text=True, constants={7: -12345, 8: True})
    assert "777" in spirvpasses.to_opencl_c(compiled, constants={7: (777).to_bytes(4, "little")}).source
    for wrong in [{6: 1}, {7: 1 << 32}, {7: 0.5}, {8: 2}, {9: b"\0"}]:
        with pytest.raises(spirvpasses.InvalidOptionError):
            spirvpasses.lift(compiled, constants=wrong)


def test_a_float_constant_takes_a_float():
    ir = """declare double @_Z20__spirv_SpecConstantid(i32, double)
        define double @f() { %x = call double @_Z20__spirv_SpecConstantid(i32 3, double 0.5)\n ret double %x }"""
    assert "2.5" in spirvpasses.lift(spirvpasses.compile(ir), text=True, constants={3: 2.5})


def test_assembly_and_the_report_describe_the_module(squares):
    compiled = spirvpasses.compile(squares)
    assert 'OpEntryPoint Kernel' in spirvpasses.disassemble(compiled)
    assert "Kernel" in spirvpasses.report(compiled).capabilities


@pytest.mark.parametrize("read", [spirvpasses.lift, spirvpasses.to_opencl_c, spirvpasses.disassemble])
def test_damaged_spirv_is_an_error_with_its_word(squares, read):
    damaged = bytearray(bytes(spirvpasses.compile(squares)))
    damaged[22:24] = b"\0\0"
    with pytest.raises(spirvpasses.InvalidInputError) as raised:
        read(damaged)
    assert raised.value.place.word_offset == 5
