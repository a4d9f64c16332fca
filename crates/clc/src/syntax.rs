//! Pieces of C text that do not depend on types.

use std::fmt::Write;

/// `expression` in a form that a cast or another prefix can precede.
pub fn grouped(expression: &str) -> String {
    let mut depth = 0;
    // The writer puts spaces around every binary operator.
    let has_operator = expression.bytes().any(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
        depth == 0 && byte == b' '
    });
    if has_operator { format!("({expression})") } else { expression.into() }
}

/// `expression` in a form that a member or an index can follow.
pub fn primary(expression: &str) -> String {
    match expression.starts_with(['(', '&', '*', '-', '~', '!']) {
        true => format!("({expression})"),
        false => grouped(expression),
    }
}

/// Declares `name` with the type that is spelled `ty`.
pub fn declarator(ty: &str, name: &str) -> String {
    format!("{ty}{}{name}", if ty.ends_with('*') { "" } else { " " })
}

pub fn string_literal(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        let _ = match byte {
            b'\n' => write!(text, "\\n"),
            // A question mark could start a trigraph.
            b'"' | b'\\' | b'?' => write!(text, "\\{}", char::from(byte)),
            b' '..=b'~' => write!(text, "{}", char::from(byte)),
            _ => write!(text, "\\{byte:03o}"),
        };
    }
    text + "\""
}
