//! `fdiv` and `llvm.sqrt` are correctly rounded, however far within OpenCL's bounds the driver's are off.

use std::fs;

use spirvpasses::lift::Format;
use spirvpasses::{Device, Options, legalize};
use testkit::{Argument, Assembly, Launch, Random, from_bytes, succeed, tempdir};

use crate::{built, valid};

const OPERATIONS: &str = "
define float @divide(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}
define float @root(float %a) {
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}";

#[test]
fn results_are_exact_on_a_host_that_is_made_inexact() {
    let legal = legalize(OPERATIONS.as_bytes(), &Options::new(), Format::Text).unwrap().bytes;
    let on_host = |line: &str| match line.split_once("fdiv float ") {
        Some((result, rest)) => {
            let operands: Vec<_> = rest.split(", ").collect();
            format!("{result}call float @rough_divide(float {}, float {})\n", operands[0], operands[1])
        }
        None if line.starts_with("target ") => String::new(),
        None => line.replace("spir_func ", "") + "\n",
    };
    let ir: String = String::from_utf8(legal).unwrap().lines().map(on_host).collect();
    assert!(!["fmul", "fadd", "fsub", "fma"].iter().any(|word| ir.contains(word)), "{ir}");
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("legal.ll"), ir + "declare float @rough_divide(float, float)\n").unwrap();
    fs::write(path("main.c"), include_str!("exact_division.c")).unwrap();
    succeed("clang", &["-O1", "-w", &path("main.c"), &path("legal.ll"), "-lm", "-o", &path("run")], b"");
    succeed(path("run"), &[""; 0], b"");
}

/// Applies `operation` to the `ty`s `%a` and `%b` of each work-item.
fn kernel(ty: &str, operation: &str) -> String {
    format!(
        "define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs) {{
           %id = call i64 @_Z13get_global_idj(i32 0)
           %at = getelementptr {ty}, ptr addrspace(1) %as, i64 %id
           %bt = getelementptr {ty}, ptr addrspace(1) %bs, i64 %id
           %a = load {ty}, ptr addrspace(1) %at
           %b = load {ty}, ptr addrspace(1) %bt
           %r = {operation}
           store {ty} %r, ptr addrspace(1) %at
           ret void
         }}
         declare i64 @_Z13get_global_idj(i32)
         !0 = !{{float 1.0}}
         !1 = !{{float 2.5}}
         !2 = !{{float 3.0}}"
    )
}

#[test]
fn results_are_exact_on_the_driver() {
    const EDGES: [u32; 12] = [
        0,
        1,
        3,
        0x7F_FFFF,
        1 << 23,
        0x3F80_0000,
        0x4000_0000,
        0x4040_0000,
        0x7F7F_FFFF,
        0x7F80_0000,
        0x7FC0_0000,
        1 << 31,
    ];
    let mut random = Random(1);
    let mut word = || (random.below(1 << 16) << 16 | random.below(1 << 16)) as u32;
    let edges = EDGES.iter().flat_map(|&a| EDGES.map(|b| (a, b)));
    let (a, b): (Vec<u32>, Vec<u32>) =
        edges.chain(std::iter::repeat_with(|| (word(), word()))).take(1 << 14).unzip();
    let exact: [fn(f32, f32) -> f32; 2] = [|a, b| a / b, |a, _| a.sqrt()];
    for (ty, lanes) in [("float", 1), ("<4 x float>", 4)] {
        for (operation, exact) in
            [format!("fdiv {ty} %a, %b"), format!("call {ty} @llvm.sqrt({ty} %a)")].iter().zip(exact)
        {
            let name = if lanes == 1 { "@llvm.sqrt.f32" } else { "@llvm.sqrt.v4f32" };
            let ir =
                kernel(ty, &operation.replace("@llvm.sqrt", name)) + &format!("\ndeclare {ty} {name}({ty})");
            for program in built(ir, &Options::new()) {
                let launch = Launch { global: &[a.len() / lanes], local: &[16] };
                let memory = program.run("test", launch, &[Argument::buffer(&a), Argument::buffer(&b)]);
                for (at, got) in from_bytes::<f32>(&memory[0]).into_iter().enumerate() {
                    let wanted = exact(f32::from_bits(a[at]), f32::from_bits(b[at]));
                    let is_same = got.to_bits() == wanted.to_bits() || got.is_nan() && wanted.is_nan();
                    assert!(
                        is_same,
                        "{operation} of {:#x}, {:#x} gives {got:e}, not {wanted:e}",
                        a[at], b[at]
                    );
                }
            }
        }
    }
}

#[test]
fn only_what_must_be_exact_pays() {
    let has_helper = |ty, operation, options: &Options| {
        let ir =
            kernel(ty, operation) + "\ndeclare float @llvm.sqrt.f32(float)\ndeclare float @_Z4sqrtf(float)";
        Assembly::of(&valid(ir, options)).count("OpFunctionCall") > 0
    };
    for (ty, operation, pays) in [
        ("float", "fdiv nnan ninf contract float %a, %b", true),
        ("float", "fdiv float %a, %b, !fpmath !0", true),
        ("float", "fdiv float %a, %b, !fpmath !1", false),
        ("float", "fdiv arcp float %a, %b", false),
        ("float", "fdiv afn float %a, %b", false),
        ("<5 x float>", "fdiv <5 x float> %a, %b, !fpmath !1", false),
        ("<5 x float>", "fdiv <5 x float> %a, %b", true),
        ("half", "fdiv half %a, %b", true),
        ("<2 x bfloat>", "fdiv <2 x bfloat> %a, %b", true),
        ("bfloat", "fdiv fast bfloat %a, %b", false),
        ("double", "fdiv double %a, %b", false),
        ("float", "call float @llvm.sqrt.f32(float %a), !fpmath !1", true),
        ("float", "call float @llvm.sqrt.f32(float %a), !fpmath !2", false),
        ("float", "call afn float @llvm.sqrt.f32(float %a)", false),
        ("float", "call float @_Z4sqrtf(float %a)", false),
    ] {
        assert_eq!(has_helper(ty, operation, &Options::new()), pays, "{operation}");
    }
    let exact_device = Options::new().device(Device::named("pocl").unwrap());
    assert!(!has_helper("float", "fdiv float %a, %b", &exact_device));
}

#[test]
fn opencl_c_pays_only_when_it_asks() {
    let source = "kernel void k(global float4 *p) { p[0] = p[1] / p[2] + p[3].x / p[3].y; }";
    let has_helper = |flags: &[&str]| {
        Assembly::of(&valid(testkit::clang(source, flags), &Options::new())).count("spirv.divide.float") > 0
    };
    for level in ["-O0", "-O2"] {
        assert!(!has_helper(&[level]));
        assert!(has_helper(&[level, "-cl-fp32-correctly-rounded-divide-sqrt"]));
    }
}
