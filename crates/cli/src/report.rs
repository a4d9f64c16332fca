//! Diagnostics on standard error.

use std::io::Write;

use module::{Diagnostic, Severity};

/// Prints messages as `tool: error: file: cause`.
pub struct Reporter {
    tool: &'static str,
    file: Option<String>,
}

impl Reporter {
    /// Also silences Rust's panic message, since the library reports a panic as an error.
    pub fn new(tool: &'static str) -> Self {
        if std::env::var_os("RUST_BACKTRACE").is_none() {
            std::panic::set_hook(Box::new(|_| {}));
        }
        Self { tool, file: None }
    }

    /// Names `file` in the messages from now on.
    pub fn set_file(&mut self, file: String) {
        self.file = Some(file);
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let file = self.file.as_ref().map_or(String::new(), |file| format!("{file}: "));
        for diagnostic in diagnostics {
            let severity = if diagnostic.severity == Severity::Warning { "warning" } else { "error" };
            // With standard error closed there is nobody to tell.
            let _ = writeln!(std::io::stderr(), "{}: {severity}: {file}{diagnostic}", self.tool);
        }
    }
}
