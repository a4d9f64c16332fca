//! The table of options, for Python to list and to set.

use std::ffi::OsString;

use options::{SETTINGS, Settings, Value};
use pyo3::prelude::*;
use spirvpasses::Error;

/// What the caller wrote, the option's name in the table, and its value.
pub(crate) type Given = (String, String, OsString);

#[derive(IntoPyObject)]
pub(crate) struct Row {
    name: &'static str,
    aliases: &'static [&'static str],
    form: &'static str,
    choices: &'static [&'static str],
    help: &'static str,
}

#[pyfunction]
pub(crate) fn option_table() -> Vec<Row> {
    let rows = SETTINGS.iter().map(|setting| &setting.row).map(|row| Row {
        name: row.name,
        aliases: row.aliases,
        form: match row.value {
            Value::Switch => "switch",
            Value::OptionalText(_) => "optional",
            Value::Device => "device",
            _ => "text",
        },
        choices: if let Value::Choice(choices) = row.value { choices } else { &[] },
        help: row.help,
    });
    rows.collect()
}

pub(crate) fn settings(given: &[Given]) -> Result<Settings, Error> {
    let mut settings = Settings::default();
    for (keyword, name, value) in given {
        settings.set(name, value).map_err(|mut error| {
            let fault = &mut error.diagnostics_mut()[0];
            fault.message = format!("option {keyword}: {}", fault.message);
            error
        })?;
    }
    Ok(settings)
}
