//! Whatever the input or the surroundings, the host lives on and no output is half written.

#![cfg(feature = "llvm")]
#![allow(clippy::print_stdout)]

mod crashes;
mod inputs;
mod library;
mod limits;
mod outputs;
mod seeded;

use testkit::{Finished, run};

const LLC: &str = env!("CARGO_BIN_EXE_spirv-llc");
const TRANSLATE: &str = env!("CARGO_BIN_EXE_spirv-translate");
const CLC: &str = env!("CARGO_BIN_EXE_spirv-clc");

const SAXPY: &str = include_str!("../../examples/saxpy.cl");

/// Runs a command after a line of shell, which may set limits or redirect.
fn run_after(setup: &str, command: &[&str], input: &[u8]) -> Finished {
    run("bash", &[&["-c", &format!("{setup} && exec \"$@\""), "bash"], command].concat(), input)
}

/// Runs a command that is killed past 2 GiB, or 10 seconds of processor time.
fn capped(command: &[&str], input: &[u8]) -> Finished {
    run_after("unset RUST_BACKTRACE && ulimit -v 2097152 -t 10", command, input)
}

/// `count` lines, each of which is given its number and the one before.
fn chain(count: usize, link: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| link(index, index - 1) + "\n").collect()
}

#[track_caller]
fn assert_fails(finished: &Finished, cause: &str) {
    let said: String = finished.stderr.chars().take(600).collect();
    assert!(
        finished.status == Some(1) && finished.stderr.contains(cause),
        "not {cause:?} but {:?}: {said}",
        finished.status
    );
    assert!(finished.stdout.is_empty());
}
