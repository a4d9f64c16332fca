//! Numbers as C text, exact to the bit.

use super::float_value;
use super::floats::{DOUBLE_BIAS, DOUBLE_FRACTION_BITS};
use crate::types::{Kind, Num};

/// An expression of exactly the type `number`. One entry in `lanes` serves for all.
pub fn number_literal(number: Num, lanes: &[u64]) -> String {
    if !number.is_vector() {
        return scalar(number, lanes[0]);
    }
    let lane = |&bits: &u64| match number.kind {
        Kind::Bool => if bits == 0 { "0" } else { "-1" }.into(),
        Kind::Integer if number.bits < 32 => bits.to_string(),
        _ => scalar(number.lane(), bits),
    };
    let is_uniform = lanes.iter().all(|&bits| bits == lanes[0]);
    number.gather(lanes[..if is_uniform { 1 } else { lanes.len() }].iter().map(lane))
}

fn scalar(number: Num, bits: u64) -> String {
    let digits = if bits < 1 << 16 { bits.to_string() } else { format!("{bits:#x}") };
    match (number.kind, number.bits) {
        (Kind::Bool, _) => (bits != 0).to_string(),
        (Kind::Float, _) => float(number, bits),
        (_, 32) => digits + "u",
        (_, 64) => digits + "ul",
        _ => format!("({number}){digits}"),
    }
}

fn float(number: Num, bits: u64) -> String {
    let value = float_value(number, bits);
    if value.is_nan() {
        return format!("as_{number}({})", scalar(number.unsigned(), bits));
    }
    let (sign, magnitude) = (if value.is_sign_negative() { "-" } else { "" }, value.abs());
    let cast = if number.bits == 16 || number.bits == 64 && value.is_infinite() {
        format!("({number})")
    } else {
        "".into()
    };
    let suffix = if number.bits == 64 { "" } else { "f" };
    if value.is_infinite() {
        format!("{cast}{sign}INFINITY")
    } else if magnitude < 1e6 && (magnitude * 256.0).fract() == 0.0 {
        // Few enough digits that all of them are printed.
        format!("{cast}{sign}{magnitude:?}{suffix}")
    } else {
        let field = magnitude.to_bits() >> DOUBLE_FRACTION_BITS;
        let fraction = magnitude.to_bits() & ((1 << DOUBLE_FRACTION_BITS) - 1);
        let fraction = format!(".{fraction:013x}");
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        format!("{cast}{sign}0x{}{fraction}p{}{suffix}", field.min(1), field.max(1) as i32 - DOUBLE_BIAS)
    }
}
