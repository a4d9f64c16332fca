//! Reads the conversions in a format of `printf`.

use std::ops::Range;

use ir::Value;

/// A width or a precision.
#[derive(Clone, Copy)]
pub(super) enum Amount {
    Fixed(i64),
    /// `*`, with the position of its argument.
    Argument(usize),
}

/// Positions count the call's arguments, of which the format is the first.
pub(crate) struct Conversion {
    pub(super) text: Range<usize>,
    pub(crate) letter: u8,
    /// The value, which follows the arguments of any `*`.
    pub(crate) argument: usize,
    pub(super) first_argument: usize,
    pub(super) pads_after: bool,
    pub(super) width: Amount,
    pub(super) precision: Amount,
}

pub(crate) fn conversions(format: &[u8]) -> Vec<Conversion> {
    let (mut found, mut at, mut argument) = (Vec::new(), 0, 1);
    let span = |at: usize, set: &[u8]| format[at..].iter().take_while(|letter| set.contains(letter)).count();
    while let Some(start) = format[at..].iter().position(|&letter| letter == b'%').map(|skipped| at + skipped)
    {
        let (flags, first_argument) = (&format[start + 1..][..span(start + 1, b"-+ #0")], argument);
        at = start + 1 + flags.len();
        let mut amount = |at: &mut usize| {
            if format.get(*at) == Some(&b'*') {
                (*at, argument) = (*at + 1, argument + 1);
                return Amount::Argument(argument - 1);
            }
            let digits = &format[*at..][..span(*at, b"0123456789")];
            *at += digits.len();
            let add = |sum: i64, digit: &u8| (sum * 10 + i64::from(digit - b'0')).min(i32::MAX.into());
            Amount::Fixed(digits.iter().fold(0, add))
        };
        let width = amount(&mut at);
        let has_precision = format.get(at) == Some(&b'.');
        at += usize::from(has_precision);
        let precision = if has_precision { amount(&mut at) } else { Amount::Fixed(-1) };
        // OpenCL adds vectors, as in `%v4hlf`.
        at += span(at, b"v0123456789hlLjzt");
        let Some(&letter) = format.get(at) else { break };
        at += 1;
        if letter != b'%' {
            let pads_after = flags.contains(&b'-');
            found.push(Conversion {
                text: start..at,
                letter,
                argument,
                first_argument,
                pads_after,
                width,
                precision,
            });
            argument += 1;
        }
    }
    found
}

/// Whether a call with `arguments` could have this format.
pub(super) fn suits(format: &[u8], arguments: &[Value<'_>]) -> bool {
    conversions(format).iter().all(|own| {
        arguments.get(own.argument).map(|argument| argument.ty()).is_some_and(|ty| match own.letter {
            b's' | b'p' => ty.is_pointer(),
            letter if b"aAeEfFgG".contains(&letter) => ty.is_float(),
            letter => b"cdiouxX".contains(&letter) && ty.is_int(),
        })
    })
}
