//! Floats of any of the three widths, as bits.

use crate::types::Num;

const HALF_INFINITY: u64 = 0x7c00;

/// Exact, but for the payload of a NaN.
pub fn float_value(number: Num, bits: u64) -> f64 {
    match number.bits {
        64 => f64::from_bits(bits),
        32 => f32::from_bits(bits as u32).into(),
        _ => {
            let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
            let magnitude = match exponent {
                31 if fraction == 0.0 => f64::INFINITY,
                31 => f64::NAN,
                0 => fraction * power_of_two(-24),
                _ => (fraction + 1024.0) * power_of_two(exponent - 25),
            };
            if bits >> 15 & 1 == 1 { -magnitude } else { magnitude }
        }
    }
}

/// Rounds to the nearest, ties to even.
pub fn float_bits(number: Num, value: f64) -> u64 {
    match number.bits {
        64 => value.to_bits(),
        32 => (value as f32).to_bits().into(),
        _ if value.is_nan() => HALF_INFINITY | 0x200,
        _ => {
            let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).clamp(-14, 16);
            let significand =
                (value.abs() * power_of_two(10 - exponent)).round_ties_even().min(2048.0) as u64;
            // The leading one, and a carry out of the fraction, add to the exponent's field.
            let magnitude = (((exponent + 14) as u64) << 10) + significand;
            value.to_bits() >> 63 << 15 | magnitude.min(HALF_INFINITY)
        }
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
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
    }
}
