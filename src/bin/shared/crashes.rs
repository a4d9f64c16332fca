//! Turns a crash, or a fatal error of LLVM's, into a message and status 1.

use std::sync::OnceLock;

use cli::Reporter;
use spirvpasses::Diagnostic;

static REPORTER: OnceLock<Reporter> = OnceLock::new();

pub(crate) fn report_through(reporter: &Reporter) {
    REPORTER.get_or_init(|| reporter.clone());
    ir::on_fatal_error(give_up);
    // Whoever asks for a backtrace wants the signal, for a debugger or a core file.
    if std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value == "full") {
        return;
    }
    let unreadable = Diagnostic::invalid("LLVM crashed or ran out of memory while it read the input")
        .with_help("the input is damaged, nested too deeply, or from a newer LLVM; make it again");
    let ours = Diagnostic::internal("the translation crashed or ran out of memory").with_help(
        "unless the input is damaged bitcode, this is a bug in spirvpasses; please report it with the input",
    );
    ir::on_crash(ir::LastWords {
        when_reading: reporter.render(&[unreadable]),
        otherwise: reporter.render(&[ours]),
    });
}

#[expect(clippy::exit, reason = "LLVM aborts if its handler returns")]
fn give_up(reason: &str) -> ! {
    let fault = Diagnostic::invalid(format!("LLVM gave up on the input: {reason}"));
    REPORTER.get().inspect(|reporter| reporter.report(&[fault]));
    std::process::exit(1)
}
