//! The flags that watch a compile, and the help.

use cli::tools::{self, Value};

use super::*;

#[test]
fn the_passes_can_be_listed_printed_timed_and_traced() {
    let listed = String::from_utf8(succeed(LLC, &["--list-passes"], b"")).unwrap();
    assert!(listed.lines().map(|line| line.split(' ').next().unwrap()).eq(passes::Pass::names()));
    let expected = succeed(LLC, &["-"], WIDE);
    let watched = |words: &[&str]| {
        let finished = run("env", words, WIDE);
        assert_eq!(finished.stdout, expected, "{}", finished.stderr);
        finished
    };
    let printed = watched(&[LLC, "--print-after=spirv-atomics,printf"]);
    assert_says(
        &printed,
        &["after spirv-printf ***", "atomicrmw", "after spirv-atomics ***", "udiv i128", "AtomicIAdd"],
    );
    assert_eq!(printed.stderr.matches("*** IR after").count(), 2);
    assert_says(
        &watched(&[LLC, "--print-after-all"]),
        &["spirv-roots ***", "spirv-refuse is as above", "spirv-wide-integers ***"],
    );
    assert_says(
        &watched(&[LLC, "--time-passes"]),
        &["  parse\n", "  spirv-wide-integers\n", "  emit\n", "  total\n"],
    );
    let log = watched(&["SPIRVPASSES_LOG=spirvpasses_passes=debug", LLC]).stderr;
    assert!(log.contains("pass=\"spirv-atomics\" rewritten=2") && !log.contains("emit"), "{log}");
    assert_says(&watched(&["SPIRVPASSES_LOG=a=b=c", LLC]), &["warning: SPIRVPASSES_LOG is ignored"]);
    assert_eq!(watched(&[LLC]).stderr, "");
}

#[test]
fn validation_stops_an_invalid_module() {
    // Our own verifier stops what is invalid, so a writer's case is an extension that spirv-val does not know.
    let unknown = b"define void @f(float %x) { call float @__spirv_FSigmoidINTEL(float %x)  ret void }
                    declare float @__spirv_FSigmoidINTEL(float)";
    let invalid = testkit::assemble(
        "OpCapability Addresses OpCapability Kernel OpCapability Linkage OpMemoryModel Physical64 OpenCL
         %void = OpTypeVoid %int = OpTypeInt 32 0 %float = OpTypeFloat 32 %type = OpTypeFunction %void %int
         %f = OpFunction %void None %type %x = OpFunctionParameter %int
         %entry = OpLabel %y = OpCopyObject %float %x OpReturn OpFunctionEnd",
        "1.4",
    );
    for (tool, flags, input, cause) in [
        (LLC, "--spirv-ext=+SPV_INTEL_sigmoid", &unknown[..], "capability"),
        (TRANSLATE, "--spirv-ext=+SPV_INTEL_sigmoid", unknown, "capability"),
        (TRANSLATE, "-r", &invalid, "CopyObject"),
        (CLC, "-", &invalid, "CopyObject"),
    ] {
        let finished = run(tool, &["--validate", flags], input);
        assert!(finished.status != Some(0) && finished.stdout.is_empty());
        assert_says(&finished, &["spirv-val refused it", cause]);
    }
    assert_eq!(succeed(LLC, &["--validate"], WIDE), succeed(LLC, &["-"], WIDE));
    assert_says(
        &run("env", &["PATH=", LLC, "--validate"], WIDE),
        &["--validate needs spirv-val", "install SPIRV-Tools"],
    );
}

#[test]
fn a_misspelling_gets_a_suggestion() {
    for (tool, flag, help) in [
        (LLC, "-fieltype=obj", "did you mean '-filetype'?"),
        (LLC, "-filetype=ojb", "did you mean 'obj'?"),
        (LLC, "--spirv-ext=+SPV_KHR_bit_instruction", "did you mean 'SPV_KHR_bit_instructions'?"),
        (LLC, "--print-after=wide-integer", "did you mean 'spirv-wide-integers'?"),
        (LLC, "--avoid-spirv-capabilities=float64", "did you mean 'Float64'?"),
        (LLC, "--to-text", "a flag of spirv-translate"),
        (TRANSLATE, "--max-version=1.2", "did you mean '--spirv-max-version'?"),
        (CLC, "--cl_std=CL1.2", "did you mean '--cl-std'?"),
    ] {
        assert_says(&run(tool, &[flag], WIDE), &[help]);
    }
}

#[test]
fn each_listed_flag_is_implemented_and_in_the_help() {
    for (program, tool) in [(LLC, &tools::LLC), (TRANSLATE, &tools::TRANSLATE), (CLC, &tools::CLC)] {
        let [short, whole] = ["--help", "--help-hidden"]
            .map(|flag| String::from_utf8(succeed(program, &[flag], b"")).unwrap());
        assert!(short.lines().count() <= 35 && short.contains("Examples:"), "{short}");
        for (_, row) in tool.flags() {
            let value = match row.value {
                Value::Switch => "true",
                Value::Choice(choices) => choices[0],
                _ => "",
            };
            let finished = run(program, &[format!("{}={value}", row.spelling())], b"");
            assert!(
                !finished.stderr.contains("not implemented") && finished.status != Some(101),
                "{}",
                finished.stderr
            );
            assert!(
                whole.contains(&row.spelling())
                    && tool.flags().filter(|other| other.1.name == row.name).count() == 1
            );
        }
    }
}
