//! Errors, as text and as JSON.

use serde_json::json;

use super::*;

const NO_DOUBLES: &str = "--avoid-spirv-capabilities=Float64";

fn objects(finished: &Finished) -> Vec<serde_json::Value> {
    finished.stderr.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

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
    let endless = include_str!("../../../fuzz/findings/demangle-exponential-backtracking");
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
