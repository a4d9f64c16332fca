//! Command lines as LLVM's tools take them: one dash or two, and `-flag=value` or `-flag value`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use module::{Diagnostic, ErrorKind};

use crate::STANDARD_STREAM;
use crate::tools::{self, FlagRow, Role, Tool, Value};

/// A flag of the tool's table, with a value of the kind that the table asks for.
#[derive(Debug)]
pub struct Flag {
    row: &'static FlagRow,
    value: OsString,
    is_on: bool,
}

impl Flag {
    /// Without dashes.
    pub fn name(&self) -> &'static str {
        self.row.name
    }

    /// False only for a switch that was given `=false` or `=0`.
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn text(&self) -> String {
        self.value.to_string_lossy().into_owned()
    }

    pub fn path(&self) -> PathBuf {
        self.value.clone().into()
    }

    /// What a [`Value::Choice`] means. `meanings` are in the order of the table's choices.
    pub fn choose<T: Copy>(&self, meanings: &[T]) -> T {
        let Value::Choice(choices) = self.row.value else { panic!("-{} has no choices", self.name()) };
        assert_eq!(choices.len(), meanings.len(), "the choices of -{}", self.name());
        meanings[choices.iter().position(|&choice| self.value == choice).expect("the parser checked it")]
    }

    pub fn bad_value(&self, value: &str, expected: &str) -> Diagnostic {
        wrong(format!("'{value}' is no value for {}", self.row.spelling()))
            .with_help(format!("it takes {expected}"))
    }

    /// Sets what this flag of the table of options stands for.
    pub fn apply(&self, settings: &mut options::Settings) -> Result<(), module::Error> {
        match self.row.value {
            Value::Switch => settings.set(self.name(), self.is_on.to_string()),
            _ => settings.set(self.name(), &self.value),
        }
    }

    /// For a flag that is in a tool's table and that its code does not know.
    pub fn unhandled(&self) -> Diagnostic {
        Diagnostic::internal(format!("{} is listed but not implemented", self.row.spelling()))
    }
}

/// A command line, with the flags that every tool has taken out.
#[derive(Debug)]
pub struct CommandLine {
    pub tool: &'static Tool,
    pub input: PathBuf,
    /// Those after the first, for a tool that links.
    pub more_inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    /// The tool's own, in order.
    pub flags: Vec<Flag>,
    /// What to print instead of doing any work.
    pub answer: Option<Answer>,
    /// The first mistake. The rest is read all the same, since it may say how to report that.
    pub fault: Option<Diagnostic>,
    pub validates: bool,
    pub(crate) times_passes: bool,
    pub(crate) writes_json: bool,
    /// `None` leaves it to the terminal.
    pub(crate) has_colour: Option<bool>,
}

#[derive(Debug)]
pub enum Answer {
    Help(String),
    Version,
    Passes,
}

impl CommandLine {
    /// `words` are without the program's name.
    pub fn parse(tool: &'static Tool, words: impl IntoIterator<Item = OsString>) -> Self {
        let mut line = Self {
            tool,
            input: STANDARD_STREAM.into(),
            more_inputs: Vec::new(),
            output: None,
            flags: Vec::new(),
            answer: None,
            fault: None,
            validates: false,
            times_passes: false,
            writes_json: false,
            has_colour: None,
        };
        let (mut words, mut inputs) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let bytes = word.as_bytes();
            match bytes.strip_prefix(b"--").or(bytes.strip_prefix(b"-")) {
                _ if word == "--" => inputs.extend(words.by_ref()),
                None | Some([]) => inputs.push(word),
                Some(flag) => match read_flag(tool, flag, &mut words) {
                    Ok((Role::Ignored, _)) => {}
                    Ok((_, flag)) => line.take(flag),
                    Err(fault) => _ = line.fault.get_or_insert(fault),
                },
            }
        }
        match (inputs.as_slice(), tool.two_inputs) {
            ([], _) => {}
            ([first, second, ..], Some(help)) => {
                let cause = format!("there are two inputs, {} and {}", first.display(), second.display());
                line.fault.get_or_insert(wrong(cause).with_help(help));
            }
            ([first, more @ ..], _) => {
                (line.input, line.more_inputs) = (first.into(), more.iter().map(PathBuf::from).collect());
            }
        }
        line
    }

    fn take(&mut self, flag: Flag) {
        match flag.name() {
            "o" => self.output = Some(flag.path()),
            "h" | "help" => self.answer = Some(Answer::Help(self.tool.help(false))),
            "help-hidden" => self.answer = Some(Answer::Help(self.tool.help(true))),
            "version" => self.answer = Some(Answer::Version),
            "list-passes" => self.answer = Some(Answer::Passes),
            "validate" => self.validates = flag.is_on(),
            "time-passes" => self.times_passes = flag.is_on(),
            "diagnostics-format" => self.writes_json = flag.choose(&[false, true]),
            "color" => self.has_colour = flag.choose(&[None, Some(true), Some(false)]),
            _ => self.flags.push(flag),
        }
    }
}

/// `word` is without its dashes.
fn read_flag(
    tool: &Tool,
    word: &[u8],
    rest: &mut impl Iterator<Item = OsString>,
) -> Result<(Role, Flag), Diagnostic> {
    let mut parts = word.splitn(2, |&byte| byte == b'=');
    let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let attached = parts.next().map(|value| OsStr::from_bytes(value).to_owned());
    let (role, row) =
        tool.flags().find(|(_, row)| row.is_called(&name)).ok_or_else(|| unknown(tool, &name))?;
    let value = match row.value {
        Value::Switch => attached.unwrap_or_else(|| "true".into()),
        Value::OptionalText(_) => attached.unwrap_or_default(),
        _ => attached.or_else(|| rest.next()).ok_or_else(|| {
            wrong(format!("{} needs a value", row.spelling())).with_help(format!("write {}", row.synopsis()))
        })?,
    };
    let mut flag = Flag { row, value, is_on: true };
    let text = flag.text();
    match (row.value, text.to_lowercase().as_str()) {
        (Value::Switch, "true" | "1") => {}
        (Value::Switch, "false" | "0") => flag.is_on = false,
        (Value::Switch, _) => return Err(flag.bad_value(&text, "true or false")),
        (Value::Choice(choices @ [others @ .., last]), _) if !choices.contains(&&*text) => {
            let fault = flag.bad_value(&text, &format!("{} or {last}", others.join(", ")));
            return Err(fault.suggesting(&text, choices.iter().copied()));
        }
        _ => {}
    }
    Ok((role, flag))
}

fn unknown(tool: &Tool, name: &str) -> Diagnostic {
    let named = |tool: &Tool, name: &str| tool.flags().find(|(_, row)| row.is_called(name));
    let closest = module::closest(name, tool.flags().map(|(_, row)| row.name));
    let owner = tools::ALL.iter().find(|other| named(other, name).is_some_and(|row| row.0 != Role::Ignored));
    let help = match (owner, closest.and_then(|name| named(tool, name))) {
        (Some(owner), _) => format!("that is a flag of {}; --help lists those of {}", owner.name, tool.name),
        (None, Some((_, row))) => format!("did you mean '{}'?", row.spelling()),
        (None, None) => "--help lists the flags".into(),
    };
    wrong(format!("unknown flag '-{name}'")).with_help(help)
}

fn wrong(cause: String) -> Diagnostic {
    Diagnostic::error(ErrorKind::InvalidOption, cause)
}
