//! Each tool's flags, in one table that parsing, help, suggestions, man pages and completions all read.
//!
//! To add a flag, give it a row here, and an arm in the tool's `command.rs`.

mod clc;
mod common;
mod device;
mod help;
mod llc;
mod translate;

pub use clc::CLC;
pub use device::DEVICE;
pub use llc::LLC;
pub use translate::TRANSLATE;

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
    /// What to do with more than one input.
    pub two_inputs: &'static str,
}

#[derive(Debug)]
pub struct Group {
    pub title: &'static str,
    pub role: Role,
    pub flags: &'static [FlagRow],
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

#[derive(Debug)]
pub struct FlagRow {
    /// Without dashes.
    pub name: &'static str,
    pub value: Value,
    /// One line, in lower case and without a full stop. Ignored flags have none.
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// `-flag`, `-flag=true` or `-flag=0`.
    Switch,
    File,
    /// The name of a device, or a file.
    Device,
    /// Any text, which the help calls by this word.
    Text(&'static str),
    /// Likewise, but it may be left out, so it must follow an `=`.
    OptionalText(&'static str),
    Choice(&'static [&'static str]),
}

pub const fn flag(name: &'static str, value: Value, help: &'static str) -> FlagRow {
    FlagRow { name, value, help }
}

const fn ignored(name: &'static str, value: Value) -> FlagRow {
    flag(name, value, "")
}

impl Tool {
    pub fn flags(&self) -> impl Iterator<Item = (Role, &'static FlagRow)> {
        self.groups.iter().flat_map(|group| group.flags.iter().map(|row| (group.role, row)))
    }
}

impl FlagRow {
    /// The name with the dashes that it is usually given. One or two are accepted for every flag.
    pub fn spelling(&self) -> String {
        const ONE_DASH: [&str; 7] = ["filetype", "mtriple", "march", "mcpu", "mattr", "to-text", "to-binary"];
        let has_one = self.name.len() <= 2 || ONE_DASH.contains(&self.name);
        format!("{}{}", if has_one { "-" } else { "--" }, self.name)
    }

    /// The spelling and the value, as in `--cl-std=VERSION`.
    pub fn synopsis(&self) -> String {
        let joint = if self.name.len() == 1 { ' ' } else { '=' };
        self.spelling()
            + &match self.value {
                Value::Switch => String::new(),
                Value::File => format!("{joint}FILE"),
                Value::Device => format!("{joint}NAME|FILE"),
                Value::Text(word) => format!("{joint}{word}"),
                Value::OptionalText(word) => format!("[={word}]"),
                Value::Choice(choices) => format!("{joint}{}", choices.join("|")),
            }
    }
}
