//! A tool's man page.

use cli::tools::{ALL, Role, Tool};

/// Text that roff prints as it stands, so that a flag or an example can be copied.
fn literal(text: &str) -> String {
    let escaped = text.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq").replace('"', r"\(dq");
    format!(r"\&{escaped}")
}

pub(crate) fn page(tool: &Tool) -> String {
    let name = literal(tool.name);
    let mut lines = vec![
        format!(r#".TH {} 1 "" "spirvpasses {}""#, tool.name.to_uppercase(), env!("CARGO_PKG_VERSION")),
        ".nh\n.ad l".into(),
        format!(".SH NAME\n{} \\- {}", tool.name, tool.summary.trim_end_matches('.')),
        format!(".SH SYNOPSIS\n.B {name}\n{}", literal(tool.usage)),
        ".SH OPTIONS\nEvery flag takes one dash or two.".into(),
    ];
    if tool.usage.ends_with("[FILE]") {
        lines.push("Without a file, the input is standard input.".into());
    }
    for group in tool.groups {
        lines.push(format!(".SS {}", literal(group.title)));
        if group.role == Role::Ignored {
            lines.push(literal(&group.flags().map(|row| row.spelling()).collect::<Vec<_>>().join(", ")));
        } else {
            let rows = group.flags();
            lines.extend(rows.map(|row| {
                format!(
                    ".TP\n.B {}\n{}",
                    literal(&row.synopsis()),
                    literal(
                        &row.aliases
                            .iter()
                            .fold(row.help.to_owned(), |help, alias| format!("{help}; also --{alias}"))
                    )
                )
            }));
        }
    }
    lines.push(".SH EXAMPLES".into());
    lines.extend(tool.examples.iter().map(|example| format!(".PP\n{}", literal(example))));
    lines.push(".SH SEE ALSO".into());
    let others = ALL.iter().filter(|other| other.name != tool.name);
    lines.extend(others.map(|other| format!(".BR {} (1),", literal(other.name))));
    lines.push("and the pages in\n.IR share/doc/spirvpasses .\n".into());
    lines.join("\n")
}
