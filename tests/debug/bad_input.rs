//! Debug info that is cyclic, deep or damaged never costs the module, and never crashes.

use spirvpasses::lift::{self, Format};
use spirvpasses::{DebugInfo, ErrorKind};
use testkit::Random;

use crate::other_producers::{OPENCL, module};
use crate::support::*;

#[test]
fn cycles_and_wrong_operands_cost_only_themselves() {
    let spirv = module(
        OPENCL,
        "%t1 = DebugTypedef %s0 %t2 %source 1 1 %unit\n%t2 = DebugTypeQualifier %t1 ConstType
         %b1 = DebugLexicalBlock %source 1 1 %b2\n%b2 = DebugLexicalBlock %source 1 1 %b1
         %i1 = DebugInlinedAt 1 %function %i1
         %other = DebugFunction %s1 %int %int 1 1 %other %c1 None 1 %none
         %v1 = DebugLocalVariable %s0 %t1 %source 2 1 %function None 1
         %v2 = DebugLocalVariable %s1 %type %source 2 1 %function None 1
         %v3 = DebugLocalVariable %s2 %int %source 2 1 %function None
         %lost = DebugLocalVariable %s3 %int %source 2 1 %other None
         %piece = DebugOperation Fragment 30 8\n%outside = DebugExpression %piece",
        "%d1 = DebugScope %b1\n%r1 = OpIAdd %u32 %x %x\n%d2 = DebugScope %other\n%r2 = OpISub %u32 %x %x
         %d3 = DebugScope %function %i1\nOpLine %s4 8 1\n%r3 = OpIMul %u32 %x %x\n%d4 = DebugScope %function
         %d5 = DebugValue %v1 %x %empty\n%d6 = DebugValue %v2 !9999999 %empty\n%d7 = DebugValue %lost %x %empty
         %d8 = DebugValue %v3 %x %outside\n%d9 = DebugDeclare %v3 %x %empty",
    );
    lifted(&spirv)
        .has(&[
            "mul i32…(line: 8",
            r#"#dbg_value(i32 %0, !DILocalVariable(name: "a", arg: 1"#,
            r#"#dbg_value(i32 poison, !DILocalVariable(name: "b", scope"#,
        ])
        .lacks(&[
            "add i32…!dbg",
            "sub i32…!dbg",
            "#dbg_declare",
            "DW_OP_LLVM_fragment",
            r#"!DILocalVariable(name: "k""#,
        ]);
}

/// The test's thread has a small stack.
#[test]
fn long_chains_are_cut() {
    const LENGTH: usize = 30_000;
    let chain = |first: &str, link: &dyn Fn(usize, &str) -> String| {
        let links = (0..LENGTH).map(|number| {
            link(number, &if number == 0 { first.into() } else { format!("%n{}", number - 1) })
        });
        links.collect::<Vec<_>>().join("\n")
    };
    let last = format!("%n{}", LENGTH - 1);
    let variable = format!("\n%v = DebugLocalVariable %s0 {last} %source 2 1 %function None");
    let structs = |number: usize, _: &str| {
        format!(
            "%n{number} = DebugTypeComposite %s0 Structure %source {number} 1 %unit %s0 %c8 None %m{number}
             %m{number} = DebugTypeMember %s0 %n{} %source 1 1 %n{number} %c0 %c8 None",
            (number + 1) % LENGTH
        )
    };
    for (declarations, scope) in [
        (
            chain("%int", &|number, inner| format!("%n{number} = DebugTypePointer {inner} Function None"))
                + &variable,
            "%function".into(),
        ),
        (chain("", &structs) + &variable, "%function".into()),
        (
            chain("%function", &|number, outer| {
                format!("%n{number} = DebugLexicalBlock %source 1 1 {outer}")
            }),
            last.clone(),
        ),
        (
            chain("", &|number, outer| format!("%n{number} = DebugInlinedAt 1 %function {outer}")),
            format!("%function {last}"),
        ),
    ] {
        let spirv =
            module(OPENCL, &declarations, &format!("%d1 = DebugScope {scope}\n%r = OpIAdd %u32 %x %x"));
        let lifted = lift::lift(&spirv, &lift::Options::default().format(Format::Text)).unwrap();
        assert!(String::from_utf8(lifted.bytes).unwrap().contains("!DISubprogram(name: \"k\""));
    }
}

#[test]
fn damaged_debug_info_is_lifted() {
    let rounds = std::env::var("SPIRVPASSES_DAMAGE_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let mut random = Random(0x9e37_79b9_7f4a_7c15);
    let mut below = |bound| random.below(bound);
    for (level, form) in [("-O0", DebugInfo::Legacy), ("-O2", DebugInfo::NonSemantic200)] {
        let whole = module::Module::decode(&valid(sample(&[level]), form)).unwrap();
        let debug: Vec<_> =
            whole.instructions().filter(|&instruction| whole.is_debug_info(instruction)).collect();
        let mut kept = 0;
        for round in 0..rounds {
            let mut words = whole.words().to_vec();
            for _ in 0..=below(8) {
                // From the instruction's number on.
                let instruction = debug[below(debug.len())];
                words[instruction.offset + 4 + below(instruction.operands.len() - 1)] = match below(8) {
                    0 => [0, u32::MAX, 1 << 31, 200 + below(4) as u32][below(4)],
                    1 => below(40) as u32,
                    2 | 3 => below(whole.id_bound()) as u32,
                    _ => debug[below(debug.len())].result,
                };
            }
            let lifted =
                lift::lift(&testkit::to_bytes(&words), &lift::Options::default().format(Format::Text));
            let text = lifted.unwrap_or_else(|error| panic!("round {round}: {error}")).bytes;
            kept += usize::from(String::from_utf8_lossy(&text).contains("!DISubprogram("));
            let again = spirvpasses::compile(
                &text,
                &spirvpasses::Options::new().debug_info(FORMS[round % FORMS.len()]),
            );
            assert_eq!(
                again.err().map(|error| (error.kind(), error.to_string())),
                None::<(ErrorKind, _)>,
                "round {round}"
            );
        }
        // LLVM's verifier drops all debug info if any of it is wrong.
        assert!(kept * 100 >= rounds * 99, "{kept} of {rounds} have kept their debug info");
    }
}
