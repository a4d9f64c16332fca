//! Errors and warnings, as values, for every direction.

use std::fmt;

use crate::Place;

/// Whose fault an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option, pass name or triple is wrong.
    InvalidOption,
    /// The input cannot be parsed, or breaks the rules of its format.
    InvalidInput,
    /// The input is valid, but the output language cannot express it.
    Unsupported,
    /// The input needs an extension that is not enabled.
    NeedsExtension,
    /// The input needs a later version than the one chosen.
    NeedsVersion,
    /// The input is past a documented limit.
    Limit,
    /// A bug in this library.
    Internal,
}

impl ErrorKind {
    /// A name that stays the same in every release, such as `needs-extension`.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidOption => "invalid-option",
            Self::InvalidInput => "invalid-input",
            Self::Unsupported => "unsupported",
            Self::NeedsExtension => "needs-extension",
            Self::NeedsVersion => "needs-version",
            Self::Limit => "limit",
            Self::Internal => "internal",
        }
    }
}

/// Whether a diagnostic stopped the translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// There is no output.
    Error(ErrorKind),
    /// There is output, but it may not be what was expected.
    Warning,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// Where it is.
    pub place: Box<Place>,
    /// What to do about it.
    pub help: Option<String>,
    /// The extension that would let it through, if there is one.
    pub extension: Option<Box<str>>,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn error(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error(kind),
            message: message.into(),
            place: Box::default(),
            help: None,
            extension: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            message: message.into(),
            place: Box::default(),
            help: None,
            extension: None,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::error(ErrorKind::InvalidInput, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::error(ErrorKind::Unsupported, message)
    }

    pub fn internal(message: impl Into<String>) -> Self {
        Self::error(ErrorKind::Internal, message)
            .with_help("this is a bug in spirvpasses; please report it with the input")
    }

    /// `what` cannot be written without `extension`.
    pub fn needs_extension(what: &str, extension: &str) -> Self {
        Self::error(
            ErrorKind::NeedsExtension,
            format!("{what} requires the following SPIR-V extension: {extension}"),
        )
        .with_help(format!("pass --spirv-ext=+{extension} if the driver supports it"))
        .allowed_by(extension)
    }

    pub fn allowed_by(mut self, extension: &str) -> Self {
        self.extension = Some(extension.into());
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets the place, unless a more exact one is there already.
    pub fn at(mut self, place: Place) -> Self {
        if *self.place == Place::default() {
            *self.place = place;
        }
        self
    }
}

/// Prints the cause, then the place and the help on lines of their own. The severity is left to the host.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.message, self.place)?;
        self.help.iter().try_for_each(|help| write!(out, "\n  help: {help}"))
    }
}

/// Why a translation failed: the faults that were found, in input order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The faults. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The kind of the first fault.
    pub fn kind(&self) -> ErrorKind {
        match self.diagnostics[0].severity {
            Severity::Error(kind) => kind,
            Severity::Warning => ErrorKind::Internal,
        }
    }

    /// Fails if there is any fault.
    #[doc(hidden)]
    pub fn from_all(diagnostics: Vec<Diagnostic>) -> Result<(), Self> {
        if diagnostics.is_empty() { Ok(()) } else { Err(Self { diagnostics }) }
    }

    #[doc(hidden)]
    pub fn diagnostics_mut(&mut self) -> &mut [Diagnostic] {
        &mut self.diagnostics
    }

    /// Runs `work`, and turns a panic into an error so that it does not reach the host.
    #[doc(hidden)]
    pub fn catch<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
            Err(Diagnostic::internal(format!("internal error: {cause}")).into())
        })
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}
