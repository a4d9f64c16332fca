//! Prints the records that kernels have left in the buffer of `printf`.

use std::ffi::CString;

use super::reflection::{Fact, PRINTED_TEXT};

pub(super) fn print(facts: &[Fact], buffer: &[u8]) {
    let word = |bytes: &[u8]| u32::from_le_bytes(bytes[..4].try_into().expect("a word"));
    let text = |id| facts.iter().find(|fact| fact.instruction == PRINTED_TEXT && fact.numbers[0] == id);
    let mut rest = &buffer[4..][..(4 * word(buffer) as usize).min(buffer.len() - 4)];
    while let Some(format) = rest.split_off(..4).and_then(|id| text(word(id))) {
        let mut arguments =
            format.numbers[1..].iter().map(|&size| rest.split_off(..size as usize).expect("a whole record"));
        let mut left = format.text.as_str();
        while let Some((before, after)) = left.split_once('%') {
            put("%s", Given::Text(before));
            let end = after.find(|letter| "%aAcdeEfFgGiopsuxX".contains(letter)).expect("a conversion");
            let (mut style, letter) = (after[..end].to_string(), &after[end..=end]);
            while style.contains('*') {
                style = style
                    .replacen('*', &(word(arguments.next().expect("a width")) as i32).to_string(), 1)
                    .replace(".-1", "");
            }
            match letter {
                "%" => put("%s", Given::Text(letter)),
                "s" => put(
                    &format!("%{style}s"),
                    Given::Text(&text(word(arguments.next().expect("an id"))).expect("a text").text),
                ),
                _ => numbers(&style, letter, arguments.next().expect("an argument")),
            }
            left = &after[end + 1..];
        }
        put("%s", Given::Text(left));
        arguments.for_each(drop);
    }
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// One number, or the lanes of a vector, as in `%v4hlf`.
fn numbers(style: &str, letter: &str, bytes: &[u8]) {
    let (plain, length) = style.split_at(style.find(|own| "hlLjzt".contains(own)).unwrap_or(style.len()));
    let (plain, lanes) =
        plain.split_once('v').map_or((plain, 1), |(plain, lanes)| (plain, lanes.parse().expect("a length")));
    let size = match length {
        "hh" => 1,
        "h" => 2,
        _ => bytes.len() / usize::next_power_of_two(lanes),
    };
    for (position, lane) in bytes.chunks(size).take(lanes).enumerate() {
        put("%s", Given::Text(if position == 0 { "" } else { "," }));
        let (bits, spare) =
            (lane.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), 64 - 8 * size);
        match (letter, size) {
            ("d" | "i", _) => {
                put(&format!("%{plain}ll{letter}"), Given::Integer((bits << spare) as i64 >> spare))
            }
            ("o" | "u" | "x" | "X", _) => put(&format!("%{plain}ll{letter}"), Given::Integer(bits as i64)),
            ("c" | "p", _) => put(&format!("%{plain}{letter}"), Given::Integer(bits as i64)),
            (_, 4) => put(&format!("%{plain}{letter}"), Given::Real(f32::from_bits(bits as u32).into())),
            _ => put(&format!("%{plain}{letter}"), Given::Real(f64::from_bits(bits))),
        }
    }
}

enum Given<'a> {
    Text(&'a str),
    Integer(i64),
    Real(f64),
}

/// `format` has one conversion, of the kind of `given`.
fn put(format: &str, given: Given<'_>) {
    let format = CString::new(format).expect("no NUL");
    unsafe {
        match given {
            Given::Text(text) => libc::printf(format.as_ptr(), CString::new(text).expect("no NUL").as_ptr()),
            Given::Integer(number) => libc::printf(format.as_ptr(), number),
            Given::Real(number) => libc::printf(format.as_ptr(), number),
        }
    };
}
