//! Messages for tools: one object a line, whose `type` says what it is. docs/reference/diagnostics.md lists the fields.

use module::{Diagnostic, Place, Reason, Severity};
use serde_json::{Value, json};

use super::Reporter;
use super::tracing::Step;

pub(super) fn diagnostic(reporter: &Reporter, diagnostic: &Diagnostic, source_line: Option<&str>) -> String {
    let (severity, kind) = match diagnostic.severity {
        Severity::Error(kind) => ("error", Some(kind.name())),
        _ => ("warning", None),
    };
    let plain = Reporter { has_colour: false, ..reporter.clone() };
    line(json!({
        "type": "diagnostic",
        "tool": reporter.tool,
        "input": diagnostic.place.input.as_ref().or(reporter.file.as_ref()),
        "severity": severity,
        "kind": kind,
        "message": diagnostic.message,
        "place": place(&diagnostic.place, source_line),
        "help": diagnostic.help,
        "rendered": super::text::diagnostic(&plain, diagnostic, source_line),
    }))
}

pub(super) fn reason(_: &Reporter, reason: &Reason, source_line: Option<&str>) -> String {
    line(json!({
        "type": "reason",
        "topic": reason.topic.name(),
        "name": reason.name,
        "cause": reason.cause,
        "place": place(&reason.place, source_line),
    }))
}

pub(super) fn ir(pass: &str, ir: Option<&str>) -> String {
    line(json!({ "type": "ir", "after": pass, "text": ir }))
}

fn place(place: &Place, source_line: Option<&str>) -> Value {
    let source = place.source_position().map(|(file, line, column)| {
        json!({ "file": file, "directory": place.source_directory, "line": line, "column": column, "text": source_line })
    });
    json!({
        "function": place.function,
        "demangled": place.demangled_function(),
        "kernel": place.kernel,
        "instruction": place.instruction,
        "source": source,
        "line": place.input_position.map(|(line, _)| line),
        "column": place.input_position.map(|(_, column)| column),
        "word_offset": place.word_offset,
    })
}

pub(super) fn times(steps: &[Step]) -> String {
    let step =
        |step: &Step| json!({ "name": step.name, "runs": step.runs, "seconds": step.time.as_secs_f64() });
    line(json!({ "type": "times", "steps": steps.iter().map(step).collect::<Value>() }))
}

fn line(object: Value) -> String {
    format!("{object}\n")
}
