//! `--help` and `--help-hidden`.

use std::fmt::Write;

use super::{Group, Role, Tool};

/// Where a flag's line of help starts.
const HELP_COLUMN: usize = 36;
const LINE_WIDTH: usize = 110;

impl Tool {
    /// The flags that most people need or, if `is_whole`, all.
    pub fn help(&self, is_whole: bool) -> String {
        let mut text = format!("{}\n\nUsage: {} {}\n", self.summary, self.name, self.usage);
        if self.usage.ends_with("[FILE]") {
            text += "Without FILE, or with -, it reads standard input. Flags take one dash or two.\n";
        }
        for group in self.groups.iter().filter(|group| is_whole || group.role == Role::Main) {
            let _ = write!(text, "\n{}:\n", group.title);
            text += &if group.role == Role::Ignored { names(group) } else { lines(group) };
        }
        self.examples.iter().fold(text + "\nExamples:\n", |text, example| text + "  " + example + "\n")
    }
}

fn lines(group: &Group) -> String {
    group.flags().fold(String::new(), |text, row| {
        let mut synopsis = format!("  {}", row.synopsis());
        if synopsis.len() + 2 > HELP_COLUMN {
            synopsis += &format!("\n{:HELP_COLUMN$}", "");
        }
        let aliases: String =
            row.aliases.iter().map(|alias| format!("{:HELP_COLUMN$}also --{alias}\n", "")).collect();
        text + &format!("{synopsis:HELP_COLUMN$}{}\n{aliases}", row.help)
    })
}

fn names(group: &Group) -> String {
    let (mut text, mut line) = (String::new(), String::from(" "));
    for name in group.flags().map(super::FlagRow::spelling) {
        if line.len() + 1 + name.len() > LINE_WIDTH {
            text += &(std::mem::replace(&mut line, " ".into()) + "\n");
        }
        line += &format!(" {name}");
    }
    text + &line + "\n"
}
