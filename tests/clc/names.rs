//! Names and strings are data.

use spirvpasses::Severity;
use testkit::{Argument, Launch};

use crate::assembly::{build, expand, expect_of, function, put, translate_binary, writing};

#[rustfmt::skip]
const AWKWARD: [&str; 22] = [
    "int", "kernel", "__global", "float4", "get_global_id", "min", "M_PI", "INFINITY", "test", "v5", "t1", "any_uint_t",
    "", "7", "a */ b /* c", "x\"; return; \"", "line\n#error broken\n", "tail\\", "größe", "??/", "_", "cl_khr_fp64",
];

/// Assembles `text` with each of `names` in the place of `"0"`, `"1"` and so on.
fn with_names(text: &str, names: &[&str]) -> Vec<u8> {
    let escape = |name: &str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    let line = |line: &str| match line.split('"').collect::<Vec<_>>()[..] {
        [before, index, after] if index.parse::<usize>().is_ok() => {
            format!("{before}{}{after}\n", escape(names[index.parse::<usize>().unwrap_or(0)]))
        }
        _ => format!("{line}\n"),
    };
    testkit::assemble(&expand(text).lines().map(line).collect::<String>(), "1.3")
}

#[test]
fn no_name_changes_the_program() {
    let mut text = String::new();
    let mut body = "%sum0 = OpCopyObject %uint %uint_0\n".to_owned();
    for index in 0..AWKWARD.len() {
        let own = "%record# = OpTypeStruct %uint %uint; %global# = OpVariable %c_uint UniformConstant %uint_1
            OpMemberName %record# 0 \"#\"; OpMemberName %record# 1 \"#\"\n"
            .to_owned()
            + &function(
                "f#",
                "uint",
                &[("given#", "uint")],
                "OpBranch %block#; %skipped# = OpLabel; OpUnreachable; %block# = OpLabel
                %one# = OpLoad %uint %global#
                %both# = OpCompositeConstruct %record# %given# %one#; %back# = OpCompositeExtract %uint %both# 0
                %least# = OpExtInst %uint %std u_min %one# %uint_5; %mod# = OpSMod %uint %least# %uint_3
                %next# = OpIAdd %uint %back# %mod#; OpReturnValue %next#",
            );
        let named = ["record", "global", "f", "given", "block", "one", "both", "back", "least", "next"];
        text += &named
            .iter()
            .fold(own, |text, id| text + &format!("OpName %{id}# \"#\"\n"))
            .replace('#', &index.to_string());
        body += &format!("%sum{} = OpFunctionCall %uint %f{index} %sum{index}\n", index + 1);
    }
    text += &writing(&(body + &put(&[&format!("sum{}", AWKWARD.len())])));
    let program = translate_binary(&with_names(&text, &AWKWARD), &Default::default());
    assert_eq!(program.warnings, []);
    expect_of(&program, Launch::ONE, &[], &[AWKWARD.len() as u32]);
}

#[test]
fn kernels_keep_every_name_that_c_can_spell() {
    let kept = [
        "min",
        "get_global_id",
        "M_PI",
        "INFINITY",
        "v5",
        "t1",
        "any_uint_t",
        "_Z3fooPi",
        "__omp_offloading_1_l2",
        "cl_khr_fp64",
        "as_int",
    ];
    let renamed = [
        "int",
        "__global",
        "float4",
        "main",
        "image2d_t",
        "",
        "7up",
        "a.b",
        "a */ b",
        "line\n#error",
        "größe",
        "min",
    ];
    let names = [&kept[..], &renamed].concat();
    let kernel = |index| {
        let body = "%least# = OpExtInst %uint %std u_min %uint_# %uint_100
        %signed# = OpSConvert %ulong %least#; OpStore %out# %least#; OpReturn";
        ("OpEntryPoint Kernel %k# \"#\"\n".to_owned() + &function("k#", "void", &[("out#", "g_uint")], body))
            .replace('#', &format!("{index}"))
    };
    let program = translate_binary(
        &with_names(&(0..names.len()).map(kernel).collect::<String>(), &names),
        &Default::default(),
    );
    assert!(kept.iter().all(|&name| program.kernel_name(name) == Some(name)));
    assert_eq!(program.warnings.len(), renamed.len());
    let new_names = program.warnings.iter().map(|warning| {
        assert!(warning.severity == Severity::Warning && warning.place.word_offset.is_some());
        warning.message.rsplit_once("renamed to ").expect("the new name").1
    });
    assert_eq!(program.kernel_name("int"), new_names.clone().next());
    let Some(built) = build(&program) else { return };
    for (index, name) in kept.into_iter().chain(new_names).enumerate() {
        assert_eq!(built.run(name, Launch::ONE, &[Argument::zeros(4)])[0][0], index as u8, "{name}");
    }
}

#[test]
fn an_export_that_would_hide_a_built_in_stays_private() {
    let own = function(
        "own",
        "uint",
        &[],
        "%least = OpExtInst %uint %std u_min %uint_3 %uint_4; OpReturnValue %least",
    );
    let body = format!("%value = OpFunctionCall %uint %own\n{}", put(&["value"]));
    let text = format!("OpDecorate %own LinkageAttributes \"min\" Export\n{own}{}", writing(&body));
    let program = crate::assembly::expect(&text, &[3]);
    assert!(program.warnings[0].message.contains("\"min\" is not exported"));
}

#[test]
fn a_kernel_cannot_hide_the_barrier_that_starts_another() {
    let text = format!(
        "OpEntryPoint Kernel %first \"barrier\"; %cleared = OpVariable %l_uint Workgroup %null_uint\n{}{}",
        function("first", "void", &[("flags", "uint")], "OpReturn"),
        writing(&format!("%zero = OpLoad %uint %cleared\n{}", put(&["zero"])))
    );
    assert_ne!(crate::assembly::expect(&text, &[0]).kernel_name("barrier"), Some("barrier"));
}

#[test]
fn linked_modules_share_a_variable_that_each_defines() {
    let program = crate::assembly::expect(
        &format!(
            "OpExtension \"SPV_KHR_linkonce_odr\"; OpDecorate %count LinkageAttributes \"count\" LinkOnceODR
            %count = OpVariable %g_uint CrossWorkgroup %uint_5\n{}",
            crate::assembly::writing(
                "%old = OpAtomicIIncrement %uint %count %uint_1 %uint_0; OpStore %out %old"
            )
        ),
        &[5],
    );
    assert!(program.source.contains("__attribute__((weak)) global any_uint_t count ="), "{}", program.source);
}
