//! Messages for people.

use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use module::{Diagnostic, Reason, Severity};

use super::Reporter;
use super::tracing::Step;

/// `tool: error: file: cause`, then the line of source if there is one, the place and the help.
pub(super) fn diagnostic(reporter: &Reporter, diagnostic: &Diagnostic, source_line: Option<&str>) -> String {
    let style = |style: Style| if reporter.has_colour { style } else { Style::new() };
    let (severity, level, colour) = match diagnostic.severity {
        Severity::Warning => ("warning", Level::WARNING, AnsiColor::Yellow),
        _ => ("error", Level::ERROR, AnsiColor::BrightRed),
    };
    let (alert, bold) = (style(colour.on_default().bold()), style(Style::new().bold()));
    let input = diagnostic.place.input.as_ref().or(reporter.file.as_ref());
    let file = input.map_or(String::new(), |file| format!("{file}: "));
    let cause = printable(&(file + &diagnostic.message));
    let mut text = format!("{}: {alert}{severity}:{alert:#} {bold}{cause}{bold:#}", reporter.tool);

    let mut place = (*diagnostic.place).clone();
    let in_input =
        place.input_position.map(|(line, column)| (input.map_or("", String::as_str), line, column));
    place.input = None;
    if let Some((position, line)) = place.source_position().or(in_input).zip(source_line) {
        let renderer = if reporter.has_colour { Renderer::styled() } else { Renderer::plain() };
        let _ = write!(
            text,
            "\n{}",
            renderer.render(&[Group::with_level(level).element(snippet(position, line))])
        );
        (place.source, place.source_text) = (None, None);
    }
    text += &printable(&place.to_string());
    if let Some(help) = &diagnostic.help {
        let note = style(AnsiColor::BrightCyan.on_default().bold());
        let _ = write!(text, "\n  {note}help:{note:#} {}", printable(help));
    }
    text + "\n"
}

/// There are many, so each has only its line of source, or else its instruction.
pub(super) fn reason(reporter: &Reporter, reason: &Reason, source_line: Option<&str>) -> String {
    let bold = if reporter.has_colour { Style::new().bold() } else { Style::new() };
    let mut place = reason.place.clone();
    place.source_text = source_line.map(String::from);
    place.instruction.take_if(|_| source_line.is_some());
    let (name, rest) = (printable(&reason.name), printable(&format!("{}{place}", reason.cause)));
    format!("{} {bold}{name}{bold:#}: {rest}\n", reason.topic.name())
}

pub(super) fn ir(pass: &str, ir: Option<&str>) -> String {
    match ir {
        Some(text) => format!("; *** IR after {pass} ***\n{text}\n"),
        None => format!("; *** IR after {pass} is as above ***\n"),
    }
}

/// Marks the word at the column, which counts bytes from 1 and is 0 where it is not known.
fn snippet<'a>(
    (file, number, column): (&str, u32, u32),
    line: &'a str,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let span = match (column as usize).checked_sub(1).filter(|&start| start < line.len()) {
        Some(start) => {
            let start = line.floor_char_boundary(start);
            let is_in_word = |letter: char| letter.is_alphanumeric() || "_%@".contains(letter);
            let end =
                line[start..].find(|letter| !is_in_word(letter)).map_or(line.len(), |length| start + length);
            start..line.ceil_char_boundary(end.max(start + 1))
        }
        None if column == 0 => line.len() - line.trim_start().len()..line.len(),
        None => line.len()..line.len(),
    };
    Snippet::source(line)
        .line_start(number as usize)
        .path(printable(file))
        .annotation(AnnotationKind::Primary.span(span))
}

/// Names come from the input, and must not steer the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{FFFD}")
}

pub(super) fn times(steps: &[Step]) -> String {
    let total: f64 = steps.iter().map(|step| step.time.as_secs_f64()).sum();
    let mut text = format!("{:>10} {:>6} {:>5}  step\n", "ms", "share", "runs");
    for step in steps {
        let seconds = step.time.as_secs_f64();
        let share = 100.0 * seconds / total.max(f64::MIN_POSITIVE);
        let _ = writeln!(text, "{:10.3} {share:5.1}% {:5}  {}", seconds * 1e3, step.runs, step.name);
    }
    text + &format!("{:10.3} {:12}  total\n", total * 1e3, "")
}
