//! Files as people have them give the same result as clean ones, and the wrong kind of file is named.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use testkit::{Argument, Device, Launch, from_bytes, run, succeed, tempdir, to_bytes};

use crate::{CLC, LLC, SAXPY, TRANSLATE, assert_fails};

const KERNEL: &str = "; Größe (ohne Ende
define spir_kernel void @\"größe\"(ptr addrspace(1) %\"π\") {
  store i32 1, ptr addrspace(1) %\"π\" ; \"
  ret void
}
";

fn as_saved(text: &str) -> [String; 6] {
    [
        text.replace('\n', "\r"),
        text.replace('\n', "\r\n"),
        format!("\u{FEFF}{text}"),
        format!("\u{FEFF}{}", text.replace('\n', "\r\n").trim_end()),
        text.trim_end().into(),
        format!("\n \n{}", text.replace('\n', " \t\n")),
    ]
}

#[test]
fn text_as_editors_save_it_gives_the_same_result() {
    let spirv = succeed(TRANSLATE, &["-"], KERNEL.as_bytes());
    let assembly = String::from_utf8(succeed(TRANSLATE, &["-to-text"], &spirv)).unwrap();
    assert!(assembly.contains("\"größe\""));
    for (tool, flag, text) in [
        (LLC, "-", KERNEL),
        (TRANSLATE, "-", KERNEL),
        (TRANSLATE, "-to-binary", &assembly),
        (TRANSLATE, "-r", &assembly),
        (CLC, "--asm", &assembly),
    ] {
        let expected = succeed(tool, &[flag], text.as_bytes());
        for variant in as_saved(text) {
            assert!(succeed(tool, &[flag], variant.as_bytes()) == expected, "{flag} on {variant:?}");
        }
    }
}

#[test]
fn any_path_will_do() {
    let spirv = succeed(TRANSLATE, &["-"], KERNEL.as_bytes());
    for name in ["with space/größe 1.2".as_bytes(), b"latin-\xF6/\xDF=1", b"line\nbreak/-r"] {
        let folder = tempdir().unwrap();
        let input = folder.path().join(OsStr::from_bytes(name));
        fs::create_dir(input.parent().unwrap()).unwrap();
        let output = input.with_added_extension("out");
        for (tool, contents) in [(LLC, KERNEL.as_bytes()), (TRANSLATE, KERNEL.as_bytes()), (CLC, &spirv)] {
            fs::write(&input, contents).unwrap();
            succeed(tool, &[input.as_os_str(), OsStr::new("-o"), output.as_os_str()], b"");
            assert_eq!(fs::read(&output).unwrap(), succeed(tool, &["-"], contents));
        }
    }
}

#[test]
fn bitcode_may_have_a_wrapper_header() {
    let bitcode = testkit::clang(SAXPY, &["-O2"]);
    let header = to_bytes(&[0x0B17_C0DE, 0, 20, bitcode.len() as u32, u32::MAX]);
    let wrapped = [&header[..], &bitcode, &[0; 12]].concat();
    assert_eq!(succeed(LLC, &["-"], &wrapped), succeed(LLC, &["-"], &bitcode));
}

/// `bitcode/README.md` says how the files were made.
#[test]
fn bitcode_of_older_releases_computes_the_same() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/robustness/bitcode");
    for release in 14..=21 {
        let spirv = succeed(TRANSLATE, &[&format!("{folder}/llvm-{release}.bc"), "-o", "-"], b"");
        testkit::validate(&spirv);
        let Some(device) = Device::get() else { continue };
        let arguments =
            [Argument::buffer(&[1f32, 4.0, 9.0, 16.0]), Argument::buffer(&[0i32]), Argument::value(0.5f32)];
        let memory =
            device.build(&spirv).unwrap().run("reverse", Launch { global: &[4], local: &[4] }, &arguments);
        assert_eq!(from_bytes::<f32>(&memory[0]), [10.0, 7.5, 6.0, 5.5], "LLVM {release}");
        assert_eq!(from_bytes::<i32>(&memory[1]), [30], "LLVM {release}");
    }
}

#[test]
fn bitcode_of_a_newer_release_is_named() {
    // The writer's name is in letters of six bits, from `a` on. This makes the release's first digit a 9.
    const NAME: u64 = 37 | 37 << 6 | 47 << 12 | 38 << 18;
    let mut newer = testkit::clang(SAXPY, &["-O2"]);
    let word = |bytes: &[u8], bit: usize| u64::from_le_bytes(bytes[bit / 8..][..8].try_into().unwrap());
    let digit = (0..512).find(|&bit| word(&newer, bit) >> (bit % 8) & 0xFF_FFFF == NAME).unwrap() + 24;
    let changed = word(&newer, digit) & !(63 << (digit % 8)) | 61 << (digit % 8);
    newer[digit / 8..][..8].copy_from_slice(&changed.to_le_bytes());
    let finished = run(LLC, &["-"], &newer);
    assert_fails(&finished, "the bitcode is from LLVM 9");
    assert_fails(&finished, "which is newer than");
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let spirv = succeed(TRANSLATE, &["-"], KERNEL.as_bytes());
    let (assembly, bitcode) = (succeed(LLC, &["-"], KERNEL.as_bytes()), testkit::clang(SAXPY, &[]));
    let wide =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let (to_spirv, from_spirv) = ([(LLC, "-"), (TRANSLATE, "-")], [(TRANSLATE, "-r"), (CLC, "-")]);
    let all = [to_spirv, from_spirv].concat();
    for (tools, input, cause) in [
        (&to_spirv[..], spirv, "is SPIR-V, not LLVM IR"),
        (&to_spirv, assembly, "is SPIR-V assembly, not LLVM IR"),
        (&from_spirv, KERNEL.into(), "is LLVM IR, not SPIR-V"),
        (&from_spirv, bitcode.clone(), "is LLVM bitcode, not SPIR-V"),
        (&all, SAXPY.into(), "is OpenCL C"),
        (&all, wide(&format!("\u{FEFF}{KERNEL}"), u16::to_le_bytes), "UTF-16"),
        (&all, wide(KERNEL, u16::to_be_bytes), "UTF-16"),
        (&all, succeed("gzip", &["-c"], &bitcode), "is compressed"),
        (&all, succeed("clang", &["-xc", "-c", "-", "-o", "-"], b"int x;"), "is an object file"),
    ] {
        for &(tool, flag) in tools {
            let finished = run(tool, &[flag], &input);
            let is_named = finished.stderr.contains(cause) && finished.stderr.contains("help: ");
            assert!(
                is_named && finished.status > Some(0),
                "{tool} {flag}: not {cause:?} but {}",
                finished.stderr
            );
        }
    }
}
