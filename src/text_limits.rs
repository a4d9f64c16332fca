//! Refuses text that LLVM's parser would not survive: it recurses on brackets, and writes a `splat` out lane by lane.

use module::Diagnostic;
use module::limits::{Limit, VECTOR_LANES};

/// Enough for the deepest types and constants that are allowed.
const BRACKETS: Limit = Limit { what: "the nesting of brackets", most: 600 };

pub(crate) fn check(text: &[u8]) -> Result<(), Diagnostic> {
    let (mut rest, mut depth) = (text, 0u64);
    while let [byte, after @ ..] = rest {
        rest = after;
        let past_limit = |limit: Limit| {
            let (mut fault, before) = (limit.exceeded(), &text[..text.len() - after.len()]);
            fault.message += &format!(" in line {}", before.split(|&byte| byte == b'\n').count());
            Err(fault)
        };
        match byte {
            b'(' | b'[' | b'{' | b'<' if depth == BRACKETS.most => return past_limit(BRACKETS),
            b'<' if leading_number(rest) > VECTOR_LANES.most => return past_limit(VECTOR_LANES),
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

fn leading_number(text: &[u8]) -> u64 {
    let digits = text.trim_ascii_start().iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold(0, |number: u64, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()))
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
