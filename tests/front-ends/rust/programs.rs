//! Programs for rustc's device and host builds. Each gives one number for a work-item.

use core::fmt::Write;

macro_rules! for_each_program {
    ($each:ident) => {
        $each!(slices enums traits wide text);
    };
}
pub(crate) use for_each_program;

pub fn slices(input: &[u32], id: usize) -> u64 {
    let mut window: [u16; 9] = core::array::from_fn(|at| (input[(id + at) % input.len()] >> 7) as u16);
    window.sort_unstable();
    window.rotate_left(id % 9);
    let pairs = window.windows(2).filter(|pair| pair[0] < pair[1]).zip(1..);
    pairs.fold(0u64, |hash, (pair, weight)| hash.wrapping_mul(31) ^ (u64::from(pair[1] - pair[0]) * weight))
}

enum Token {
    Number(u32),
    Pair(u8, i16),
    Flag(Option<bool>),
}

fn token(word: u32) -> Result<Token, u8> {
    match word % 5 {
        0 => Ok(Token::Number(word.checked_mul(3).ok_or(1)?)),
        1 => Ok(Token::Pair(word as u8, (word >> 11) as i16)),
        2 => Ok(Token::Flag((word & 64 != 0).then_some(word & 128 != 0))),
        _ => Err(word.leading_zeros() as u8),
    }
}

pub fn enums(input: &[u32], id: usize) -> u64 {
    match token(input[id]) {
        Ok(Token::Number(number)) => number.into(),
        Ok(Token::Pair(low, high)) => high.saturating_mul(low.into()).unsigned_abs().into(),
        Ok(Token::Flag(flag)) => flag.map_or(7, u64::from),
        Err(code) => 1000 + u64::from(code),
    }
}

pub fn traits(input: &[u32], id: usize) -> u64 {
    let word = u64::from(input[id]);
    let steps: [&dyn Fn(u64) -> u64; 3] = [&|value| value ^ word, &|value| value.rotate_left(9), &u64::swap_bytes];
    (0..6).fold(id as u64, |value, round| steps[(word >> round) as usize % 3](value))
}

pub fn wide(input: &[u32], id: usize) -> u64 {
    let cube = u128::from(input[id]).pow(3);
    (cube % 1_000_000_000_000_000_003) as u64 ^ (cube >> 70) as u64 ^ (f64::from(input[id]) * -0.5) as i16 as u64
}

struct Hash(u64);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        self.0 = text.chars().fold(self.0, |hash, letter| hash.wrapping_mul(131).wrapping_add(letter.into()));
        Ok(())
    }
}

pub fn text(input: &[u32], id: usize) -> u64 {
    let mut hash = Hash(0);
    write!(hash, "{id:>3} → {:#x} {}", input[id], input[id] as i32).map_or(0, |()| hash.0)
}
