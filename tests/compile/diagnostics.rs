//! What the tools say: errors with their source, explanations, and the flags that show the passes' work.

use std::fs;

use cli::tools::{self, Value};
use serde_json::json;
use spirvpasses::{ErrorKind, Options, Topic, compile};
use testkit::{Assembly, Finished, run, succeed, tempdir};

use crate::valid;

const LLC: &str = env!("CARGO_BIN_EXE_spirv-llc");
const TRANSLATE: &str = env!("CARGO_BIN_EXE_spirv-translate");
const CLC: &str = env!("CARGO_BIN_EXE_spirv-clc");

const DOUBLES: &str = "\
__attribute__((overloadable, noinline)) static float scale(float x) {
  return x * 0.1;
}
kernel void other(global int *p) { *p = 1; }
kernel void blur(global float *p) { *p = scale(*p); }
";
const WIDE: &[u8] = b"define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
  %a = load i128, ptr addrspace(1) %p
  %b = udiv i128 %a, 77777777777777777777777
  store i128 %b, ptr addrspace(1) %p
  %c = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
  %d = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}";

/// Runs `spirv-llc` on `DOUBLES`, compiled from a file in another directory.
fn on_doubles(flags: &[&str], clang_flags: &[&str], keeps_source: bool) -> Finished {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("blur.cl"), DOUBLES).unwrap();
    let command =
        ["-C", folder.path().to_str().unwrap(), "clang", "--target=spirv64", "-O1", "-c", "-emit-llvm"];
    let ir = succeed("env", &[&command[..], &["blur.cl", "-o", "-"], clang_flags].concat(), b"");
    if !keeps_source {
        folder.close().unwrap();
    }
    run(LLC, &[&["-filetype=null"], flags].concat(), &ir)
}

fn objects(finished: &Finished) -> Vec<serde_json::Value> {
    finished.stderr.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[track_caller]
fn assert_says(finished: &Finished, parts: &[&str]) {
    let mut rest = finished.stderr.as_str();
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in its place in\n{}", finished.stderr))
            .1;
    }
}

const NO_DOUBLES: &str = "--avoid-spirv-capabilities=Float64";

#[test]
fn an_error_shows_the_source_the_function_the_kernel_and_the_fix() {
    let marked = " --> blur.cl:2:10\n  |\n2 |   return x * 0.1;\n  |          ^\n";
    let place = "  in function scale(float), reached from kernel blur\n";
    let help = "  help: change the code, or take Float64 out of --avoid-spirv-capabilities\n";
    let finished = on_doubles(&[NO_DOUBLES], &["-g"], true);
    assert_eq!(finished.status, Some(1));
    assert_says(
        &finished,
        &["spirv-llc: error: <stdin>: ", "capability Float64", marked, place, "fpext", help],
    );
    assert_says(&on_doubles(&[NO_DOUBLES], &["-gdwarf-5", "-gembed-source"], false), &[marked]);
    assert_says(&on_doubles(&[NO_DOUBLES], &["-g"], false), &["  at blur.cl:2:10\n", place, "fpext"]);
    assert_says(&on_doubles(&[NO_DOUBLES], &[], false), &["avoided\n", place, "fpext float", help]);
}

#[test]
fn a_syntax_error_marks_the_word() {
    let finished = run(LLC, &["-"], "define void @f() {\r\n  %\"größe\" = nonsense i32 1\r\n}".as_bytes());
    assert_says(
        &finished,
        &["<stdin>:2:14", "2 |   %\"größe\" = nonsense i32 1\n  |              ^^^^^^^^\n"],
    );
}

#[test]
fn colour_is_for_terminals() {
    let has_colour = |text: &[u8]| text.contains(&0x1B);
    let hostile = b"define void @\"\\1B[2J\"(fp128 %x) { ret void }";
    assert!(!has_colour(run(LLC, &["-"], hostile).stderr.as_bytes()));
    assert!(has_colour(run(LLC, &["--color=always"], b"").stderr.as_bytes()));
    let on_terminal = |setting: &str| {
        let program = "import pty, sys; pty.spawn(sys.argv[1:])";
        has_colour(&succeed(
            "python3",
            &["-c", program, "env", "-u", "NO_COLOR", "TERM=xterm", setting, LLC, "-bogus"],
            b"",
        ))
    };
    assert!(on_terminal("A=1") && !on_terminal("NO_COLOR=1") && !on_terminal("TERM=dumb"));
}

#[test]
fn json_has_one_object_a_line() {
    let found = objects(&on_doubles(&[NO_DOUBLES, "--diagnostics-format=json"], &["-g"], true));
    let [fault] = &found[..] else { panic!("{found:?}") };
    let (place, source) = (&fault["place"], &fault["place"]["source"]);
    assert_eq!(
        json!([fault["type"], fault["severity"], fault["kind"]]),
        json!(["diagnostic", "error", "unsupported"])
    );
    assert_eq!(
        json!([place["function"], place["demangled"], place["kernel"]]),
        json!(["_ZL5scalef", "scale(float)", "blur"])
    );
    assert_eq!(
        json!([source["file"], source["line"], source["column"], source["text"]]),
        json!(["blur.cl", 2, 10, "  return x * 0.1;"])
    );
    for tool in [LLC, TRANSLATE, CLC] {
        assert_eq!(
            objects(&run(tool, &["-\"\n", "--diagnostics-format", "json"], b""))[0]["kind"],
            "invalid-option"
        );
    }
    let all = ["--diagnostics-format=json", "--explain", "--time-passes", "--print-after=cleanup"];
    let mut types: Vec<_> =
        objects(&run(TRANSLATE, &all, WIDE)).iter().map(|object| object["type"].clone()).collect();
    types.dedup();
    assert_eq!(types, ["ir", "reason", "times"]);
}

#[test]
fn an_explanation_names_the_first_use() {
    assert_says(
        &on_doubles(&["--explain"], &["-g"], true),
        &[
            "version 1.4: the default",
            "capability Kernel: ",
            "capability Float64: for OpTypeFloat 64\n  at blur.cl:2:10\n    return x * 0.1;\n  in function scale(float), reached from kernel blur\n",
        ],
    );
    let ir = b"define spir_kernel void @k(i32 %x) {
                 call i32 @_Z11bit_reversei(i32 %x)
                 call i32 @_Z15sub_group_electv()
                 ret void
               }
               declare i32 @_Z11bit_reversei(i32)
               declare i32 @_Z15sub_group_electv()";
    assert_says(
        &run(TRANSLATE, &["--explain", "--spirv-ext=+all"], ir),
        &[
            "version 1.3: for OpGroupNonUniformElect\n  in function k\n",
            "__spirv_GroupNonUniformElect",
            "extension SPV_KHR_bit_instructions: for OpBitReverse\n  in function k\n",
            "__spirv_BitReverse",
        ],
    );
}

#[test]
fn an_explanation_covers_what_is_declared_and_changes_nothing() {
    let images = "kernel void k(read_write image1d_t i, global atomic_long *n, global half *h, global float16 *v) {
                    write_imagef(i, 0, vload_half(atomic_fetch_add(n, 1), h)); *v += sub_group_reduce_add(1.f); }";
    for ir in
        [testkit::clang(images, &["-cl-std=CL2.0"]), WIDE.into(), b"@g = addrspace(1) global i16 1".into()]
    {
        let options = Options::new().extensions("all").unwrap();
        let compiled = compile(&ir, &options.clone().explain(true)).unwrap();
        assert_eq!(compiled.binary(), valid(&ir, &options));
        let (assembly, reasons) = (Assembly::of(&compiled.binary()), &compiled.explanation().reasons);
        let about =
            |topic| reasons.iter().filter(move |reason| reason.topic == topic).map(|reason| &*reason.name);
        assert_eq!(assembly.capabilities(), about(Topic::Capability).collect());
        assert_eq!(assembly.extensions(), about(Topic::Extension).collect());
        let mut placeless = reasons.iter().filter(|reason| reason.place == Default::default());
        assert!(
            placeless.all(|reason| ["1.4", "Kernel", "Addresses"].contains(&&*reason.name)),
            "{reasons:?}"
        );
    }
}

#[test]
fn an_explanation_lists_what_is_emulated() {
    let emulated = |extensions| {
        let compiled = compile(WIDE, &Options::new().explain(true).extensions(extensions).unwrap()).unwrap();
        let reasons = compiled.explanation().reasons.iter().filter(|reason| reason.topic == Topic::Emulation);
        reasons.map(|reason| reason.name.clone()).collect::<Vec<_>>()
    };
    assert_eq!(emulated(""), ["i128", "udiv", "atomicrmw fadd float"]);
    assert_eq!(emulated("all"), ["i128", "udiv"]);
}

#[test]
fn an_avoided_capability_is_lowered_where_it_can_be() {
    let calling = |call: &str| {
        let source = format!("kernel void k(global uint *p, uchar4 a) {{ p[get_global_id(0)] = {call}; }}");
        testkit::clang(&source, &["-O1", "-cl-std=CL3.0"])
    };
    let bfloat = b"define bfloat @f(bfloat %x) { %r = fadd bfloat %x, %x  ret bfloat %r }";
    for (capability, ir) in [
        ("AtomicFloat32AddEXT", WIDE.to_vec()),
        ("BFloat16TypeKHR", bfloat.to_vec()),
        ("BitInstructions", calling("bit_reverse(*p)")),
        ("DotProduct", calling("dot(a, a)")),
        ("Linkage", calling("7")),
    ] {
        let options = Options::new().triple("spirv64v1.6").extensions("all").unwrap();
        let declares = |options| Assembly::of(&valid(&ir, &options)).capabilities().contains(capability);
        assert!(
            declares(options.clone()) && !declares(options.avoid_capabilities(capability).unwrap()),
            "{capability}"
        );
    }
    let Some(program) =
        crate::built(calling("get_global_id(0)"), &Options::new().avoid_capabilities("Linkage").unwrap())
    else {
        return;
    };
    let arguments = [testkit::Argument::zeros(8), testkit::Argument::value(0u32)];
    assert_eq!(
        program.run("k", testkit::Launch { global: &[2], local: &[1] }, &arguments)[0],
        [0, 0, 0, 0, 1, 0, 0, 0]
    );
}

#[test]
fn otherwise_each_function_that_uses_it_is_reported() {
    let ir = b"define void @first(ptr addrspace(1) %p) { atomicrmw add ptr addrspace(1) %p, i64 1 monotonic  ret void }
               define i32 @innocent(i32 %x) { ret i32 %x }
               define void @second(ptr addrspace(1) %p) { store atomic i64 1, ptr addrspace(1) %p monotonic, align 8  ret void }";
    for capability in ["Int64Atomics", "Int64"] {
        let error = compile(ir, &Options::new().avoid_capabilities(capability).unwrap()).unwrap_err();
        let functions: Vec<_> =
            error.diagnostics().iter().map(|fault| fault.place.function.as_deref()).collect();
        assert_eq!(functions, [Some("first"), Some("second")], "{error}");
        assert!(error.to_string().contains(&format!("the capability {capability},")), "{error}");
    }
    assert_eq!(Options::new().avoid_capabilities("Kernel").unwrap_err().kind(), ErrorKind::InvalidOption);
}

#[test]
fn the_help_does_not_offer_an_extension_that_is_enabled_but_avoided() {
    let ir = b"define void @f() { call void asm sideeffect \"nop\", \"\"()  ret void }";
    let finished = run(LLC, &["--spirv-ext=all", "--avoid-spirv-capabilities=Int8,AsmINTEL"], ir);
    assert_says(
        &finished,
        &["inline assembly", "in function f", "take AsmINTEL out of --avoid-spirv-capabilities"],
    );
}

#[test]
fn ir_that_is_not_valid_names_its_function_and_kernel() {
    let ir = b"define i32 @_Z5earlyv() { %a = add i32 %b, 1  %b = add i32 1, 1  ret i32 %a }
               define spir_kernel void @k() { call i32 @_Z5earlyv()  ret void }";
    assert_says(
        &run(LLC, &["-"], ir),
        &["does not dominate", "in function early(), reached from kernel k\n  help: "],
    );
}

#[test]
fn names_are_demangled_unless_that_would_not_end() {
    let endless = include_str!("../../fuzz/findings/demangle-exponential-backtracking");
    for (symbol, name) in [
        ("f", "f"),
        ("_ZN1n1fINS_1AINS1_INS1_IiEEEEEEEEvv", "void n::f<n::A<n::A<n::A<int> > > >()"),
        ("_ZN4core3ptr13drop_in_place17h0123456789abcdefE", "core::ptr::drop_in_place"),
        (endless, endless),
    ] {
        let mut place = spirvpasses::Place::default();
        place.function = Some(symbol.into());
        assert_eq!(place.demangled_function().unwrap(), name);
    }
}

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
        &["spirv-cleanup ***", "spirv-refuse is as above", "spirv-wide-integers ***"],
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
    let misused = b"define void @f(i32 %x) { call float @_Z18__spirv_CopyObjecti(i32 %x)  ret void }
                    declare float @_Z18__spirv_CopyObjecti(i32)";
    let invalid = succeed(TRANSLATE, &["-"], misused);
    for (tool, flags, input) in [
        (LLC, "-", &misused[..]),
        (TRANSLATE, "-", misused),
        (TRANSLATE, "-r", &invalid),
        (CLC, "-", &invalid),
    ] {
        let finished = run(tool, &["--validate", flags], input);
        assert!(finished.status != Some(0) && finished.stdout.is_empty());
        assert_says(&finished, &["spirv-val refused it", "CopyObject"]);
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
        (LLC, "--spirv-max-version=1.2", "a flag of spirv-translate"),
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
