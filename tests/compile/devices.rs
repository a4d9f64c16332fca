//! `--spirv-device`, the descriptions of devices, and the tool that writes them.

use std::fs;

use spirvpasses::{Device, ErrorKind, Options, Version, compile};
use testkit::{Argument, Assembly, Launch, from_bytes, run, succeed, tempdir};

use crate::{built, valid};

const LLC: &str = env!("CARGO_BIN_EXE_spirv-llc");
const TRANSLATE: &str = env!("CARGO_BIN_EXE_spirv-translate");
const TOOL: &str = env!("CARGO_BIN_EXE_spirv-device");

/// The first format, which must stay readable.
const SMALL: &str = r#"{
  "format": 1,
  "name": "small",
  "environment": "opencl",
  "spirv-version": "1.2",
  "address-bits": 64,
  "capabilities": ["Addresses", "Kernel", "Linkage", "Int8", "Int64", "Float64", "Int64Atomics", "AtomicFloat32AddEXT"],
  "extensions": ["SPV_EXT_shader_atomic_float_add"],
  "limits": {"local-memory-bytes": 100, "constant-memory-bytes": 200, "parameter-bytes": 64, "work-group-size": 32},
  "quirks": {"inexact-division": false}
}"#;

fn on(name: &str) -> Options {
    Options::new().device(Device::named(name).unwrap())
}

fn on_small() -> Options {
    Options::new().device(Device::from_json(SMALL.as_bytes()).unwrap())
}

fn kernel(body: &str, rest: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {{\n{body}\nret void\n}}\n{rest}")
}

fn bit_field() -> String {
    kernel(
        "%v = call i32 @_Z24__spirv_BitFieldUExtractiii(i32 %n, i32 4, i32 8)\nstore i32 %v, ptr addrspace(1) %p",
        "declare i32 @_Z24__spirv_BitFieldUExtractiii(i32, i32, i32)",
    )
}

#[test]
fn a_device_caps_the_version() {
    let minor = |options: Options| valid(kernel("", ""), &options)[5];
    assert_eq!(minor(on("opencl1.2")), 0);
    assert_eq!(minor(on("intel-gpu")), 3);
    assert_eq!(minor(on("intel-gpu").triple("spirv64v1.6")), 3);
    assert_eq!(minor(on("rusticl").version(Version::V1_1)), 1);
}

#[test]
fn a_device_brings_its_extensions_and_a_list_changes_them() {
    let uses_extension = |options: &Options| {
        assert_eq!(compile(bit_field().as_bytes(), options).unwrap().warnings(), []);
        let assembly = Assembly::of(&valid(bit_field(), options));
        assert!(!assembly.capabilities().contains("Shader"));
        assembly.extensions().contains("SPV_KHR_bit_instructions")
    };
    assert!(uses_extension(&on("intel-gpu")));
    assert!(!uses_extension(&on("rusticl")));
    assert!(uses_extension(&on("rusticl").extensions("+SPV_KHR_bit_instructions").unwrap()));
    for list in ["-SPV_KHR_bit_instructions", "-all"] {
        let earlier = Options::new().extensions(list).unwrap();
        assert!(!uses_extension(&earlier.device(Device::named("intel-gpu").unwrap())));
    }
    for program in built(bit_field(), &on("opencl1.2")) {
        let memory = program.run("k", Launch::ONE, &[Argument::zeros(4), Argument::value(0xABCD)]);
        assert_eq!(from_bytes::<u32>(&memory[0]), [0xBC]);
    }
}

#[test]
fn what_a_device_lacks_is_emulated() {
    let halves = kernel(
        "%h = load half, ptr addrspace(1) %p\n%s = fadd half %h, %h\nstore half %s, ptr addrspace(1) %p",
        "",
    );
    assert!(!Assembly::of(&valid(&halves, &on("opencl3.0"))).capabilities().contains("Float16"));
    for program in built(&halves, &on("opencl3.0")) {
        let memory = program.run("k", Launch::ONE, &[Argument::buffer(&[0x3C00_u16]), Argument::value(0)]);
        assert_eq!(from_bytes::<u16>(&memory[0]), [0x4000]);
    }
    for (ty, instructions) in [("float", 1), ("double", 0)] {
        let ir = kernel(&format!("%old = atomicrmw fadd ptr addrspace(1) %p, {ty} 1.0 monotonic"), "");
        assert_eq!(Assembly::of(&valid(ir, &on_small())).count("OpAtomicFAddEXT"), instructions, "{ty}");
    }
}

#[test]
fn what_cannot_be_emulated_is_refused_with_its_place_and_the_device() {
    let culprit = "%old = atomicrmw add ptr addrspace(1) %p, i64 1";
    let error = compile(kernel(&format!("{culprit} monotonic"), "").as_bytes(), &on("rusticl")).unwrap_err();
    let text = error.to_string();
    assert!(
        text.contains("Int64Atomics, which the device 'rusticl' lacks") && !text.contains("--avoid"),
        "{text}"
    );
    assert_eq!(error.diagnostics()[0].place.function.as_deref(), Some("k"));
    let narrow = compile(kernel("", "").as_bytes(), &on_small().triple("spirv32")).unwrap_err();
    assert!(narrow.to_string().contains("32-bit pointers, and the device 'small' has 64"), "{narrow}");
}

#[test]
fn a_kernel_may_reach_a_limit_but_not_pass_it() {
    let local = |bytes: u32| {
        let globals = format!(
            "@a = internal addrspace(3) global i8 undef\n@b = internal addrspace(3) global [{} x i8] undef
                               @unused = addrspace(3) global [999 x i8] undef",
            bytes - 1
        );
        kernel("store i8 1, ptr addrspace(3) @a\nstore i8 1, ptr addrspace(3) @b", &globals)
    };
    let constant = |bytes| {
        kernel(
            "%v = load i8, ptr addrspace(2) @c",
            &format!("@c = addrspace(2) constant [{bytes} x i8] zeroinitializer"),
        )
    };
    let parameters = |bytes| {
        format!("define spir_kernel void @k(i64 %n, ptr byval({{ [{} x i8] }}) %s) {{ ret void }}", bytes - 8)
    };
    let group = |items| {
        format!(
            "define spir_kernel void @k() !reqd_work_group_size !{{i32 1, i32 {items}, i32 1}} {{ ret void }}"
        )
    };
    let cases: [(&dyn Fn(u32) -> String, u32); 4] =
        [(&local, 100), (&constant, 200), (&parameters, 64), (&group, 32)];
    for (ir, most) in cases {
        valid(ir(most), &on_small());
        let error = compile(ir(most + 1).as_bytes(), &on_small()).unwrap_err();
        let text = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(text.contains(&format!("is {}, and the device 'small' allows {most}", most + 1)), "{text}");
        assert_eq!(error.diagnostics()[0].place.function.as_deref(), Some("k"), "{text}");
    }
}

#[test]
fn descriptions_survive_being_written_and_edited_on_windows() {
    for name in Device::names() {
        let device = Device::named(name).unwrap();
        let edited = format!("\u{FEFF}{}", device.to_json().replace('\n', "\r\n"));
        assert_eq!(Device::from_json(edited.as_bytes()), Ok(device));
    }
    let rewritten = Device::from_json(SMALL.as_bytes()).unwrap().to_json();
    for quirk in
        ["\"null-is-not-zero\": true", "\"inexact-division\": false", "\"no-global-variables\": false"]
    {
        assert!(rewritten.contains(quirk), "{rewritten}");
    }
}

#[test]
fn a_bad_description_is_refused_with_place_and_cause() {
    for (old, new, said) in [
        (
            "\"format\": 1",
            "\"format\": 2, \"new\": 0",
            "has the format 2, and this spirvpasses reads formats up to 1",
        ),
        ("\"format\": 1,", "", "missing field `format`"),
        ("\"Int8\"", "\"Int88\"", "line 7, * unknown capability 'Int88' (did you mean 'Int8'?)"),
        ("\"1.2\"", "\"1.9\"", "line 5, * unknown SPIR-V version '1.9'"),
        ("float_add", "float_ad", "unknown extension"),
        ("inexact-division", "inexact", "line 10, * unknown quirk 'inexact'"),
        ("\"limits\"", "\"limit\"", "line 9, * unknown field `limit`"),
        (": 100", ": -1", "line 9, * invalid value: integer `-1`"),
        ("\"opencl\"", "\"metal\"", "line 4, * unknown variant `metal`"),
        ("bits\": 64", "bits\": 48", "must be 32 or 64"),
        ("\"Kernel\", ", "", "lacks the capability Kernel"),
        ("false}\n}", "false}", "EOF"),
        (SMALL, " ", "is empty"),
        (SMALL, "[]", "is not a JSON object"),
    ] {
        let error = Device::from_json(SMALL.replace(old, new).as_bytes()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidOption
                && said.split(" * ").all(|part| error.to_string().contains(part)),
            "{new}: {error}"
        );
    }
}

#[test]
fn the_tools_take_a_name_or_a_file() {
    let folder = tempdir().unwrap();
    let (path, ir) = (folder.path().join("a device").to_str().unwrap().to_owned(), bit_field());
    succeed(TOOL, &["rusticl", "-o", &path], b"");
    for device in ["rusticl", &path] {
        let flag = format!("--spirv-device={device}");
        assert_eq!(succeed(LLC, &[&flag, "-filetype=obj"], ir.as_bytes()), valid(&ir, &on("rusticl")));
        assert_eq!(Assembly::of(&succeed(TRANSLATE, &[&flag], ir.as_bytes())).count("OpBitFieldUExtract"), 0);
    }
    fs::write(&path, "{\n\"format\": true}").unwrap();
    for (device, said) in [
        ("rustcl", "did you mean 'rusticl'?"),
        ("absent.json", "cannot read the device file absent.json"),
        (&path, "a device, line 2"),
    ] {
        let finished = run(LLC, &["--spirv-device", device], ir.as_bytes());
        assert!(finished.status == Some(1) && finished.stderr.contains(said), "{finished:?}");
    }
    let help = String::from_utf8(succeed(LLC, &["--help"], b"")).unwrap();
    assert!(help.contains(&Device::names().collect::<Vec<_>>().join(", ")));
}

#[test]
fn the_tool_describes_the_machines_device() {
    let Some(device) = testkit::Device::get() else { return };
    assert!(succeed(TOOL, &[""; 0], b"").starts_with(b"0: "));
    let options = Options::new().device(Device::from_json(&succeed(TOOL, &["0"], b"")).unwrap());
    let memory = device.build(&valid(bit_field(), &options)).unwrap().run(
        "k",
        Launch::ONE,
        &[Argument::zeros(4), Argument::value(0xABCD)],
    );
    assert_eq!(from_bytes::<u32>(&memory[0]), [0xBC]);
    assert!(run(TOOL, &["99"], b"").stderr.contains("there is no device 99"));
}

#[test]
fn the_tool_says_when_there_is_no_driver() {
    let folder = tempdir().unwrap();
    let vendors = format!("OCL_ICD_VENDORS={}", folder.path().display());
    let finished = run("env", &["-u", "OCL_ICD_FILENAMES", &vendors, TOOL], b"");
    assert!(finished.status == Some(1) && finished.stderr.contains("--spirv-device=rusticl"), "{finished:?}");
}

#[test]
fn the_docs_list_every_device_and_quirk() {
    let page = include_str!("../../docs/reference/devices.md");
    for name in Device::names().chain(module::Quirk::all().map(module::Quirk::name)) {
        assert!(page.contains(&format!("| `{name}` |")), "docs/reference/devices.md has no row for {name}");
    }
}
