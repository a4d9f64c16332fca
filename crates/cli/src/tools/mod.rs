//! Each tool's flags, in one table that parsing, help, suggestions, man pages and completions all read.
//!
//! Those that steer a translation come from the crate `options`. To add one that belongs to a tool, give it a row here,
//! and an arm in the tool's `command.rs`.

mod clc;
mod common;
mod device;
mod help;
mod llc;
mod translate;

pub use clc::CLC;
pub use device::DEVICE;
pub use llc::LLC;
pub use options::{FlagRow, Value, flag};
pub use translate::TRANSLATE;

use options::{SETTINGS, Section};

pub static ALL: [&Tool; 4] = [&LLC, &TRANSLATE, &CLC, &DEVICE];

#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// What follows the name on a command line.
    pub usage: &'static str,
    pub groups: &'static [Group],
    pub examples: &'static [&'static str],
    /// What to do with more than one input. `None` for a tool that links them.
    pub two_inputs: Option<&'static str>,
}

#[derive(Debug)]
pub struct Group {
    pub title: &'static str,
    pub role: Role,
    /// The tool's own.
    pub flags: &'static [FlagRow],
    /// The parts of the table of options that follow them.
    pub sections: &'static [Section],
}

impl Group {
    pub fn flags(&self) -> impl Iterator<Item = &'static FlagRow> + use<> {
        let sections = self.sections;
        let settings = SETTINGS.iter().filter(move |setting| sections.contains(&setting.section));
        self.flags.iter().chain(settings.map(|setting| &setting.row))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Listed by `--help`.
    Main,
    /// Listed only by `--help-hidden`.
    Rare,
    /// Accepted from the command lines of the tool that this one replaces. The parser drops them.
    Ignored,
}

const fn ignored(name: &'static str, value: Value) -> FlagRow {
    flag(name, value, "")
}

impl Tool {
    pub fn flags(&self) -> impl Iterator<Item = (Role, &'static FlagRow)> {
        self.groups.iter().flat_map(|group| group.flags().map(|row| (group.role, row)))
    }
}
