//! The course of every tool: read the command line, answer or work, report, and end with a status.

use std::ffi::OsString;

use module::{Diagnostic, Error};

use crate::tools::Tool;
use crate::{Answer, CommandLine, Reporter, files, heap};

/// An error, and the status that the tool ends with. By default that is 1.
pub struct Failure {
    pub status: u8,
    pub error: Error,
}

impl Failure {
    pub fn new(status: u8, error: impl Into<Error>) -> Self {
        Self { status, error: error.into() }
    }

    pub fn with<Cause: Into<Error>>(status: u8) -> impl Fn(Cause) -> Self {
        move |cause| Self::new(status, cause)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(1, error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Error::from(fault).into()
    }
}

/// What a tool that links LLVM can say about itself.
pub struct Compiler {
    pub llvm_version: u32,
    pub list_passes: fn() -> String,
}

/// All of `main`, from its `arguments` after the program's name to its status. `work` gets a command line that has no mistake.
pub fn run(
    tool: &'static Tool,
    compiler: Option<Compiler>,
    arguments: Vec<OsString>,
    work: impl FnOnce(&CommandLine, &mut Reporter) -> Result<(), Failure>,
) -> u8 {
    let line = CommandLine::parse(tool, arguments);
    let mut reporter = Reporter::start(&line);
    let outcome = match (&line.answer, &line.fault) {
        (Some(answer), _) => files::print(&text_of(answer, tool, compiler)).map_err(Failure::from),
        (None, Some(fault)) => Err(fault.clone().into()),
        (None, None) => work(&line, &mut reporter),
    };
    let outcome = outcome.inspect_err(|failure| reporter.report(failure.error.diagnostics()));
    reporter.finish();
    outcome.map_or_else(|failure| failure.status, |()| 0)
}

fn text_of(answer: &Answer, tool: &Tool, compiler: Option<Compiler>) -> String {
    match answer {
        Answer::Help(text) => text.clone(),
        Answer::Passes => compiler.map(|compiler| (compiler.list_passes)()).unwrap_or_default(),
        Answer::Version => {
            // Build systems look for LLVM's version in this form.
            let llvm = compiler.map(|compiler| format!("LLVM version {}\n", compiler.llvm_version));
            format!("{} {}\n{}", tool.name, env!("CARGO_PKG_VERSION"), llvm.unwrap_or_default())
        }
    }
}

impl CommandLine {
    /// Reads the input, which messages name from now on.
    pub fn read_input(&self, reporter: &mut Reporter) -> Result<Vec<u8>, Diagnostic> {
        self.read(&self.input, reporter)
    }

    /// Reads all inputs, for a tool that links them. Each comes with what messages call it.
    pub fn read_inputs(&self, reporter: &mut Reporter) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
        let paths = [&self.input].into_iter().chain(&self.more_inputs);
        let inputs = paths
            .map(|path| Ok((files::input_name(path), self.read(path, reporter)?)))
            .collect::<Result<_, _>>()?;
        if !self.more_inputs.is_empty() {
            reporter.set_file(None);
        }
        Ok(inputs)
    }

    fn read(&self, path: &std::path::Path, reporter: &mut Reporter) -> Result<Vec<u8>, Diagnostic> {
        reporter.set_file(Some(files::input_name(path)));
        let bytes = files::read_input(path)?;
        // Of a whole program, most may never be parsed.
        let is_whole = self.flags.iter().any(|flag| ["whole-program", "kernel"].contains(&flag.name()));
        heap::prepare(if is_whole { &[] } else { &bytes });
        Ok(bytes)
    }
}
