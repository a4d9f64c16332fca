//! Debug info changes nothing about the code, and the passes leave it right.

use std::path::Path;

use spirvpasses::lift::Format;
use spirvpasses::{DebugInfo, Options};
use testkit::{Argument, Assembly, Device, Launch, from_bytes};

use crate::support::*;

#[test]
fn kernels_compute_the_same_on_the_driver() {
    for level in ["-O0", "-O2"] {
        let ir = sample(&[level]);
        for form in FORMS.into_iter().chain([DebugInfo::Lines]) {
            let spirv = valid(&ir, form);
            let Some(device) = Device::get() else { return };
            let program = device.build(&spirv).unwrap_or_else(|log| panic!("{form:?}: {log}"));
            let results = program.run("k", Launch::ONE, &[Argument::zeros(4), Argument::buffer(&[6, 0])]);
            assert_eq!(from_bytes::<i32>(&results[0]), [2 * (10 + 6) + 3 - 1], "{level} {form:?}");
        }
    }
}

#[test]
fn spirv_clc_writes_the_same_program() {
    let source = "typedef struct { float4 v; } S; static float f(S s) { return s.v.y; }
                  kernel void k(global S *p, global float *o) { for (int i = 0; i < *o; i++) o[i] = f(p[i]); }";
    // Names that are made from ids differ.
    let written = |spirv: &[u8]| {
        let text = testkit::succeed(env!("CARGO_BIN_EXE_spirv-clc"), &["-o", "-", "-"], spirv);
        String::from_utf8(text).unwrap().replace(char::is_numeric, "")
    };
    for level in ["-O0", "-O2"] {
        let ir = testkit::clang(source, &["-g", "-cl-std=CL1.2", level]);
        let plain = written(&valid(&ir, DebugInfo::None));
        FORMS.into_iter().for_each(|form| assert_eq!(written(&valid(&ir, form)), plain, "{form:?}"));
    }
}

/// `debugify` gives each instruction a line and each value a variable.
#[test]
fn every_pass_leaves_valid_debug_info_and_the_same_code() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("llc-tests/passes");
    let mut checked = 0;
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let plain = std::fs::read(&path).unwrap();
        let Ok(expected) = spirvpasses::compile(&plain, &Options::new()).map(|compiled| compiled.binary())
        else {
            continue;
        };
        if testkit::run("spirv-val", &["-"], &expected).status != Some(0) {
            continue;
        }
        let ir = testkit::succeed("opt", &["-S", "-passes=debugify", "-"], &plain);
        expanded(&spirvpasses::legalize(&ir, &Options::new(), Format::Text).unwrap().bytes);
        for form in [DebugInfo::OpenCl100, DebugInfo::NonSemantic100] {
            let spirv = valid(&ir, form);
            assert_eq!(opcodes(&spirv), opcodes(&expected), "{path:?}");
            assert_eq!(
                Assembly::of(&spirv).capabilities(),
                Assembly::of(&expected).capabilities(),
                "{path:?}"
            );
        }
        checked += 1;
    }
    assert!(checked >= 30, "{checked}");
}

#[test]
fn constants_and_pointer_types_ask_for_no_capability() {
    let values = [
        "i8 1",
        "i16 1",
        "i64 -1",
        "half 1.0",
        "double 1.0",
        "ptr addrspace(4) null",
        "<8 x i32> zeroinitializer",
        "i128 1",
    ];
    let ir = function(
        "",
        &values.map(|value| format!("#dbg_value({value}, !variable, !DIExpression(), !at)\n")).concat(),
        "C99",
        "",
        r#"!variable = !DILocalVariable(name: "v", scope: !f, type: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !int, size: 64, dwarfAddressSpace: 4))"#,
    );
    let spirv = valid(ir, DebugInfo::OpenCl100);
    assert_eq!(Assembly::of(&spirv).capabilities(), ["Addresses", "Kernel", "Linkage"].into());
}

#[test]
fn a_variable_follows_its_value_only_where_the_bits_stay() {
    let variable = |(name, bits)| {
        format!(
            "!{name} = !DILocalVariable(name: \"{name}\", scope: !f, type: !DIBasicType(name: \"t\", size: {bits}, encoding: DW_ATE_unsigned))\n"
        )
    };
    let ir = function(
        "ptr addrspace(1) %p, i12 %narrow, i64 %word",
        "#dbg_value(i12 %narrow, !odd, !DIExpression(), !at)
         %one = zext i64 %word to i128
         %twice = add i128 %one, %one, !dbg !DILocation(line: 7, scope: !f)
         #dbg_value(i128 %twice, !wide, !DIExpression(), !at)
         store i128 %twice, ptr addrspace(1) %p
         %pair = insertelement <2 x i12> zeroinitializer, i12 %narrow, i32 1
         #dbg_value(<2 x i12> %pair, !packed, !DIExpression(), !at)
         store <2 x i12> %pair, ptr addrspace(1) %p",
        "C99",
        "",
        &[("odd", 16), ("wide", 128), ("packed", 24)].map(variable).concat(),
    );
    let legal = expanded(&spirvpasses::legalize(ir.as_bytes(), &Options::new(), Format::Text).unwrap().bytes);
    legal
        .has(&[
            r#"define …@f(…i16 %narrow…!dbg !DISubprogram(name: "f""#,
            r#"#dbg_value(i16 %…"odd""#,
            " = add i64 %word, %word, !dbg !DILocation(line: 7",
            r#"#dbg_value(i64 %…"wide"…DW_OP_LLVM_fragment, 0, 64"#,
            r#"#dbg_value(i64 %…"wide"…DW_OP_LLVM_fragment, 64, 64"#,
            r#"#dbg_value(<2 x i12> poison, …"packed""#,
        ])
        .lacks(&["#dbg_value(<2 x i16>"]);
}

#[test]
fn a_tracked_variable_that_stays_in_memory_is_declared_there() {
    let ir = function(
        "i32 %x",
        "%slot = alloca i32, !DIAssignID !home
         #dbg_assign(i1 poison, !kept, !DIExpression(), !home, ptr %slot, !DIExpression(), !at)
         store i32 %x, ptr %slot, !DIAssignID !store
         #dbg_assign(i32 %x, !kept, !DIExpression(), !store, ptr %slot, !DIExpression(), !at)
         #dbg_assign(i32 %x, !promoted, !DIExpression(), !gone, ptr poison, !DIExpression(), !at)",
        "C99",
        "",
        r#"!home = distinct !DIAssignID()
           !store = distinct !DIAssignID()
           !gone = distinct !DIAssignID()
           !kept = !DILocalVariable(name: "kept", scope: !f, type: !int)
           !promoted = !DILocalVariable(name: "promoted", scope: !f, type: !int)"#,
    );
    round_trip(ir, DebugInfo::OpenCl100)
        .has(&[
            r#"#dbg_declare(ptr %…, !DILocalVariable(name: "kept""#,
            r#"#dbg_value(i32 %x, !DILocalVariable(name: "promoted""#,
        ])
        .lacks(&[r#"#dbg_value(i32 %x, !DILocalVariable(name: "kept""#]);
}

#[test]
fn debug_info_that_stands_in_the_way_is_left_out_with_a_warning() {
    let variable = r#"!variable = !DILocalVariable(name: "v", scope: !f, type: !int)"#;
    let ir =
        function("", "#dbg_value(i64 1099511627776, !variable, !DIExpression(), !at)", "C99", "", variable);
    let options = Options::new().avoid_capabilities("Int64").unwrap();
    let compiled = spirvpasses::compile(ir.as_bytes(), &options).unwrap();
    assert!(compiled.warnings()[0].message.starts_with("the debug info is left out"));
    testkit::validate(&compiled.binary());
    assert_eq!(Assembly::of(&compiled.binary()).count("OpExtInst"), 0);
}
