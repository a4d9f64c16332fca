//! Where LLVM's readers crash, the tools give a message and status 1.

use crate::{LLC, SAXPY, TRANSLATE, assert_fails, capped, chain};

#[test]
fn a_reader_that_runs_out_of_stack_gives_a_message() {
    let nodes = chain(300_000, |this, last| format!("!{this} = !{{!{last}}}"));
    let ir = format!("!0 = !{{}}\n{nodes}!named = !{{!300000}}");
    for tool in [LLC, TRANSLATE] {
        let finished = crate::run_after("unset RUST_BACKTRACE && ulimit -s 1024", &[tool], ir.as_bytes());
        assert_fails(&finished, "error: <stdin>: LLVM crashed or ran out of memory while it read the input");
    }
    let command = [LLC, "--diagnostics-format=json"];
    let finished = crate::run_after("unset RUST_BACKTRACE && ulimit -s 1024", &command, ir.as_bytes());
    assert_eq!(serde_json::from_str::<serde_json::Value>(&finished.stderr).unwrap()["kind"], "invalid-input");
}

#[test]
fn damaged_bitcode_gives_a_module_or_a_message() {
    let rounds = std::env::var("SPIRVPASSES_DAMAGE_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let whole = testkit::clang(SAXPY, &["-O2", "-g", "-fdebug-compilation-dir=."]);
    let mut refused = 0;
    for round in 0..rounds {
        // A prime stride spreads the flips over the file.
        let (mut damaged, bit) = (whole.clone(), round * 7919 % (8 * whole.len()));
        damaged[bit / 8] ^= 1 << (bit % 8);
        let finished = capped(&[LLC], &damaged);
        if finished.status != Some(0) {
            assert_fails(&finished, "spirv-llc: error: <stdin>: ");
            refused += 1;
        }
    }
    assert!(refused > rounds / 4, "only {refused} were refused");
    for length in [4, 20, whole.len() / 2] {
        assert_fails(&capped(&[LLC], &whole[..length]), "damaged or cut short");
    }
}

#[test]
fn the_parser_cannot_fill_all_memory() {
    // Each of these constants takes a mebibyte.
    let ir = chain(3000, |this, _| format!("@g{this} = global i8388608 {this}"));
    let finished = crate::run_after("unset RUST_BACKTRACE && ulimit -v 8000000", &[LLC], ir.as_bytes());
    assert_fails(&finished, "ran out of memory while it read the input");
}
