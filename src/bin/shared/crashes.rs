//! Turns the ways in which LLVM ends a process into a message and status 1.

use std::sync::OnceLock;

use cli::Reporter;
use spirvpasses::Diagnostic;

static REPORTER: OnceLock<Reporter> = OnceLock::new();

pub(crate) fn report_through(reporter: &Reporter) {
    REPORTER.get_or_init(|| reporter.clone());
    ir::on_fatal_error(give_up);
}

#[expect(clippy::exit, reason = "LLVM aborts if its handler returns")]
fn give_up(reason: &str) -> ! {
    let fault = Diagnostic::invalid(format!("LLVM gave up on the input: {reason}"));
    REPORTER.get().inspect(|reporter| reporter.report(&[fault]));
    std::process::exit(1)
}
