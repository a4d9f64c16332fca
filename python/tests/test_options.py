import subprocess

import pytest

import spirvpasses
from spirvpasses import Device

DOUBLE = "define spir_kernel void @k(ptr addrspace(1) %p) { store double 1.0, ptr addrspace(1) %p\n ret void }"
PLAIN = "define void @a() { ret void }\ndefine void @b() { ret void }\ndefine void @c() { ret void }"


def test_the_options_are_those_of_the_tools():
    helps = "".join(subprocess.check_output([tool, "--help-hidden"], text=True) for tool in ["spirv-llc", "spirv-translate"])
    assert all(f"-{option.flag}" in helps for option in spirvpasses.OPTIONS.values())
    assert spirvpasses.OPTIONS["fp_contract"].choices == ("on", "off", "fast")


@pytest.mark.parametrize(
    "options", [{"version": "1.2"}, {"spirv_version": 1.2}, {"spirv-version": "1.2"}, {"triple": "spirv64v1.2"}]
)
def test_an_option_has_several_spellings(squares, options):
    assert spirvpasses.report(spirvpasses.compile(squares, **options)).version == "1.2"


def test_lists_are_joined_and_none_is_the_default():
    assert spirvpasses.compile(PLAIN, kernel=["a", "c"], device=None, ext=[], stack_size=4096).kernels == ("a", "c")


def test_an_optional_value_may_be_a_bool():
    ir = "declare void @llvm.genx.odd()\ndefine spir_kernel void @k() { call void @llvm.genx.odd()\n ret void }"
    for allowed in [True, "llvm.genx."]:
        assert "llvm.genx.odd" in spirvpasses.disassemble(spirvpasses.compile(ir, allow_unknown_intrinsics=allowed))
    with pytest.raises(spirvpasses.Error):
        spirvpasses.compile(ir, allow_unknown_intrinsics=False)


def test_mistakes_name_the_option(squares):
    with pytest.raises(spirvpasses.InvalidOptionError, match="did you mean 'whole_program'"):
        spirvpasses.compile(squares, whole_progam=True)
    with pytest.raises(ValueError, match="option fp_contract: 'maybe' is unknown"):
        spirvpasses.compile(squares, fp_contract="maybe")
    for options in [{"explain": "yes"}, {"ext": True}, {"kernel": b"k"}, {"ext": Device.named("pocl")}]:
        with pytest.raises(TypeError, match=f"the option {next(iter(options))} takes"):
            spirvpasses.compile(squares, **options)


def test_a_device_is_a_name_a_file_or_an_object(tmp_path):
    device = Device.named("opencl1.2")
    path = tmp_path / "my device.json"
    path.write_text(device.to_json())
    assert device == Device.load(path) == Device.from_json(path.read_bytes())
    assert (device.name, device.version, "Float64" in device.capabilities) == ("opencl1.2", "1.0", False)
    for given in ["opencl1.2", path, device]:
        with pytest.raises(spirvpasses.UnsupportedError, match="Float64, which the device 'opencl1.2' lacks"):
            spirvpasses.compile(DOUBLE, device=given)
    assert "rusticl" in Device.names()
    with pytest.raises(spirvpasses.InvalidOptionError, match="rusticl"):
        Device.named("rusticle")
    with pytest.raises(spirvpasses.Error):
        Device.from_json("{")
