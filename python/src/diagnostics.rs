//! Errors and warnings as dictionaries, whose keys are the fields of the classes in `_diagnostics.py`.

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use spirvpasses::{Diagnostic, Error, Place, Severity};

pyo3::create_exception!(
    spirvpasses._native,
    Failure,
    PyException,
    "Its argument is the list of diagnostics."
);

#[derive(IntoPyObject)]
pub(crate) struct DiagnosticFields {
    kind: &'static str,
    message: String,
    help: Option<String>,
    extension: Option<String>,
    place: PlaceFields,
    text: String,
}

#[derive(IntoPyObject)]
pub(crate) struct PlaceFields {
    input: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    function: Option<String>,
    demangled_function: Option<String>,
    kernel: Option<String>,
    instruction: Option<String>,
    source_file: Option<String>,
    source_line: Option<u32>,
    source_column: Option<u32>,
    word_offset: Option<usize>,
}

pub(crate) fn fields(diagnostics: &[Diagnostic]) -> Vec<DiagnosticFields> {
    let of_one = |diagnostic: &Diagnostic| DiagnosticFields {
        kind: if let Severity::Error(kind) = diagnostic.severity { kind.name() } else { "warning" },
        message: diagnostic.message.clone(),
        help: diagnostic.help.clone(),
        extension: diagnostic.extension.as_deref().map(String::from),
        place: place_fields(&diagnostic.place),
        text: diagnostic.to_string(),
    };
    diagnostics.iter().map(of_one).collect()
}

pub(crate) fn place_fields(place: &Place) -> PlaceFields {
    let source = place.source_position();
    PlaceFields {
        input: place.input.clone(),
        line: place.input_position.map(|(line, _)| line),
        column: place.input_position.map(|(_, column)| column),
        function: place.function.clone(),
        demangled_function: place.demangled_function(),
        kernel: place.kernel.clone(),
        instruction: place.instruction.clone(),
        source_file: source.map(|(file, ..)| file.into()),
        source_line: source.map(|(_, line, _)| line),
        source_column: source.map(|(.., column)| column).filter(|&column| column != 0),
        word_offset: place.word_offset,
    }
}

/// Lets other Python threads run meanwhile, and raises a panic as an internal error.
pub(crate) fn detached<T: Send>(
    python: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    python.detach(|| Error::catch(work)).map_err(|error| Failure::new_err((fields(error.diagnostics()),)))
}
