//! Floats of any of the three widths, as bits.

use crate::types::Num;

const HALF_INFINITY: u64 = 0x7c00;
const HALF_NAN: u64 = 0x7e00;
const HALF_SIGN: u64 = 0x8000;
const HALF_FRACTION_BITS: i32 = 10;
/// That of the smallest normal number, which the subnormal ones share.
const HALF_LEAST_EXPONENT: i32 = -14;
/// One more than that of the largest finite number.
const HALF_OVERFLOW_EXPONENT: i32 = 16;
pub const DOUBLE_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
pub const DOUBLE_BIAS: i32 = f64::MAX_EXP - 1;

/// Exact, but for the payload of a NaN.
pub fn float_value(number: Num, bits: u64) -> f64 {
    match number.bits {
        64 => f64::from_bits(bits),
        32 => f32::from_bits(bits as u32).into(),
        _ => half_value(bits),
    }
}

fn half_value(bits: u64) -> f64 {
    let (magnitude, leading_one) = (bits & !HALF_SIGN, 1 << HALF_FRACTION_BITS);
    let value = match magnitude {
        HALF_INFINITY => f64::INFINITY,
        _ if magnitude > HALF_INFINITY => f64::NAN,
        _ => {
            let binades = (magnitude / leading_one).saturating_sub(1);
            let significand = magnitude - binades * leading_one;
            significand as f64 * power_of_two(HALF_LEAST_EXPONENT + binades as i32 - HALF_FRACTION_BITS)
        }
    };
    if bits & HALF_SIGN == 0 { value } else { -value }
}

/// Rounds to the nearest, ties to even.
pub fn float_bits(number: Num, value: f64) -> u64 {
    match number.bits {
        64 => value.to_bits(),
        32 => (value as f32).to_bits().into(),
        _ if value.is_nan() => HALF_NAN,
        _ => half_bits(value),
    }
}

fn half_bits(value: f64) -> u64 {
    let exponent = (value.abs().to_bits() >> DOUBLE_FRACTION_BITS) as i32 - DOUBLE_BIAS;
    let exponent = exponent.clamp(HALF_LEAST_EXPONENT, HALF_OVERFLOW_EXPONENT);
    let significand = (value.abs() * power_of_two(HALF_FRACTION_BITS - exponent)).round_ties_even() as u64;
    // The leading one, and a carry out of the fraction, add to the exponent's field.
    let magnitude =
        significand.saturating_add(((exponent - HALF_LEAST_EXPONENT) as u64) << HALF_FRACTION_BITS);
    magnitude.min(HALF_INFINITY) | if value.is_sign_negative() { HALF_SIGN } else { 0 }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + DOUBLE_BIAS) as u64) << DOUBLE_FRACTION_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_and_every_tie_goes_to_even() {
        for bits in 0..HALF_INFINITY {
            let value = float_value(Num::HALF, bits);
            assert_eq!(float_bits(Num::HALF, -value), bits | 0x8000);
            let middle = (value + float_value(Num::HALF, bits + 1).min(65536.0)) / 2.0;
            assert_eq!(float_bits(Num::HALF, middle), bits + (bits & 1));
            assert_eq!(float_bits(Num::HALF, middle.next_up()), bits + 1);
            assert_eq!(float_bits(Num::HALF, middle.next_down()), bits);
        }
        for large in [65536.0, 1e300, f64::INFINITY] {
            assert_eq!(float_bits(Num::HALF, large), HALF_INFINITY);
        }
    }
}
