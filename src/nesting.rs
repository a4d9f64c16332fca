//! Refuses text that would take LLVM's parser, which recurses, past the end of the stack.

use module::Diagnostic;
use module::limits::Limit;

/// Enough for the deepest types and constants that are allowed.
const BRACKETS: Limit = Limit { what: "the nesting of brackets", most: 600 };

pub(crate) fn check(text: &[u8]) -> Result<(), Diagnostic> {
    let (mut rest, mut depth) = (text, 0u64);
    while let [byte, after @ ..] = rest {
        rest = after;
        match byte {
            b'(' | b'[' | b'{' | b'<' if depth == BRACKETS.most => {
                let mut fault = BRACKETS.exceeded();
                let line = text[..text.len() - rest.len()].split(|&byte| byte == b'\n').count();
                fault.message += &format!(" in line {line}");
                return Err(fault);
            }
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            b'"' => rest = past(rest, |rest| matches!(rest, [b'"', ..])),
            b';' => rest = past(rest, |rest| matches!(rest, [b'\n' | b'\r', ..])),
            b'/' if rest.starts_with(b"*") => {
                rest = past(&rest[1..], |rest| matches!(rest, [b'*', b'/', ..]))
            }
            _ => {}
        }
    }
    Ok(())
}

/// What follows the first byte at which `is_end` holds.
fn past(mut text: &[u8], is_end: impl Fn(&[u8]) -> bool) -> &[u8] {
    while let [_, rest @ ..] = text {
        if is_end(std::mem::replace(&mut text, rest)) {
            break;
        }
    }
    text
}
