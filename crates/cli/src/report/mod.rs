//! All that a tool writes to standard error, as text or as JSON.

mod json;
mod source;
mod text;
mod tracing;

use std::io::{IsTerminal, Write};

use module::{Diagnostic, Explanation};

use crate::CommandLine;

#[derive(Clone)]
pub struct Reporter {
    tool: &'static str,
    file: Option<String>,
    writes_json: bool,
    has_colour: bool,
    times: Option<tracing::Times>,
}

impl Reporter {
    pub fn new(line: &CommandLine) -> Self {
        Self {
            tool: line.tool.name,
            file: None,
            writes_json: line.writes_json,
            has_colour: line.has_colour.unwrap_or_else(terminal_takes_colour),
            times: line.times_passes.then(tracing::Times::default),
        }
    }

    /// Also starts the log and the clocks where they are asked for, and silences Rust's panic message, since
    /// the library reports a panic as an error.
    pub(crate) fn start(line: &CommandLine) -> Self {
        if std::env::var_os("RUST_BACKTRACE").is_none_or(|value| value == "0") {
            std::panic::set_hook(Box::new(|_| {}));
        }
        let reporter = Self::new(line);
        reporter.report(tracing::start(reporter.times.clone()).as_slice());
        reporter
    }

    /// Names `file` in the messages from now on.
    pub(crate) fn set_file(&mut self, file: Option<String>) {
        self.file = file;
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        write(&self.render(diagnostics));
    }

    /// What [`Self::report`] writes.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let mut sources = source::Sources::default();
        let render = if self.writes_json { json::diagnostic } else { text::diagnostic };
        diagnostics
            .iter()
            .map(|diagnostic| render(self, diagnostic, sources.line(&diagnostic.place)))
            .collect()
    }

    pub fn explain(&self, explanation: &Explanation) {
        let mut sources = source::Sources::default();
        let render = if self.writes_json { json::reason } else { text::reason };
        explanation
            .reasons
            .iter()
            .for_each(|reason| write(&render(self, reason, sources.line(&reason.place))));
    }

    /// `ir` is `None` if it is as it was last printed.
    pub fn print_after(&self, pass: &str, ir: Option<&str>) {
        write(&if self.writes_json { json::ir(pass, ir) } else { text::ir(pass, ir) });
    }

    /// Prints the table of `--time-passes`, if that was given.
    pub(crate) fn finish(&self) {
        let render = if self.writes_json { json::times } else { text::times };
        self.times.iter().for_each(|times| write(&render(&times.steps())));
    }
}

fn write(text: &str) {
    // With standard error closed there is nobody to tell.
    let _ = std::io::stderr().write_all(text.as_bytes());
}

fn terminal_takes_colour() -> bool {
    std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}
