//! How an option is spelled and described.

#[derive(Debug)]
pub struct FlagRow {
    /// Without dashes.
    pub name: &'static str,
    /// Other names that are accepted, such as those of the tools that ours replace.
    pub aliases: &'static [&'static str],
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
    FlagRow { name, aliases: &[], value, help }
}

impl FlagRow {
    pub const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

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
