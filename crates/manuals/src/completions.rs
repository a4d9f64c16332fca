//! A tool's completions for bash, zsh and fish. Flags that are only ignored are not offered.

use cli::tools::{FlagRow, Role, Tool, Value};

fn offered(tool: &Tool) -> impl Iterator<Item = &'static FlagRow> {
    tool.flags().filter(|(role, _)| *role != Role::Ignored).map(|(_, row)| row)
}

fn devices() -> String {
    module::Device::names().collect::<Vec<_>>().join(" ")
}

/// One word, in all three shells.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

pub(crate) fn bash(tool: &Tool) -> String {
    let (name, function) = (tool.name, tool.name.replace('-', "_"));
    let flags = offered(tool).map(FlagRow::spelling).collect::<Vec<_>>().join(" ");
    let arm = |row: &FlagRow| match row.value {
        Value::Choice(choices) => {
            format!("    -{0} | --{0}) words={1} ;;\n", row.name, quoted(&choices.join(" ")))
        }
        // Where no name fits, `-o default` offers files.
        Value::Device => format!("    -{0} | --{0}) words={1} ;;\n", row.name, quoted(&devices())),
        _ => String::new(),
    };
    let choices: String = offered(tool).map(arm).collect();
    // bash makes the = of -flag=value a word of its own.
    format!(
        r#"_{function}() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  [[ $word == = ]] && word=
  [[ $flag == = ]] && flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $flag in
{choices}    *) [[ $word == -* ]] && words='{flags}' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _{function} {name}
"#
    )
}

pub(crate) fn zsh(tool: &Tool) -> String {
    let specification = |row: &FlagRow| {
        let help = row.help.replace('[', r"\[").replace(']', r"\]").replace(':', r"\:");
        let (joint, value) = match row.value {
            Value::Switch => ("", String::new()),
            Value::File => ("=", ":file:_files".into()),
            Value::Device => ("=", format!(":device:{{compadd {}; _files}}", devices())),
            Value::Text(word) => ("=", format!(":{}: ", word.replace(':', r"\:"))),
            Value::OptionalText(word) => ("=-", format!("::{}: ", word.replace(':', r"\:"))),
            Value::Choice(choices) => ("=", format!(":value:({})", choices.join(" "))),
        };
        let joint = if row.name.len() == 1 { "" } else { joint };
        format!("  {} \\\n", quoted(&format!("*{}{joint}[{help}]{value}", row.spelling())))
    };
    format!(
        "#compdef {}\n_arguments \\\n{}  ':input:_files'\n",
        tool.name,
        offered(tool).map(specification).collect::<String>()
    )
}

pub(crate) fn fish(tool: &Tool) -> String {
    let line = |row: &FlagRow| {
        let style = if row.spelling().starts_with("--") { "--long-option" } else { "--old-option" };
        let value = match row.value {
            Value::Switch | Value::OptionalText(_) => String::new(),
            Value::File => " --require-parameter".into(),
            Value::Device => format!(" --require-parameter --arguments {}", quoted(&devices())),
            Value::Text(_) => " --exclusive".into(),
            Value::Choice(choices) => format!(" --exclusive --arguments {}", quoted(&choices.join(" "))),
        };
        format!(
            "complete --command {} {style} {}{value} --description {}\n",
            tool.name,
            row.name,
            quoted(row.help)
        )
    };
    offered(tool).map(line).collect()
}
