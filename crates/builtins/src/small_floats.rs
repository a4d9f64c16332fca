//! `__builtin_spirv_` conversions, for the numbers of 8 and 4 bits that LLVM holds as integers.

use module::Opcode;
use module::grammar::preview::{encoding, opcode};
use module::spirv::{FPEncoding, Op};

pub const PREFIX: &str = "__builtin_spirv_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    E4M3,
    E5M2,
    E2M1,
    Int4,
    Int8,
    FP16,
    BF16,
}

/// How a float of 8 or 4 bits is laid out.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    pub fraction_bits: u32,
    pub bias: u32,
    /// The bits of the largest finite value.
    pub largest: u32,
    pub infinity: Option<u32>,
    pub nan: Option<u32>,
}

impl Encoding {
    /// By the name that LLVM's intrinsics have for it, with its width.
    pub fn named(name: &str) -> Option<(Self, u32)> {
        let (bits, fraction_bits, bias, largest, infinity, nan) = match name {
            "Float8E5M2" => return Some((Format::E5M2.encoding()?, 8)),
            "Float8E4M3FN" => return Some((Format::E4M3.encoding()?, 8)),
            "Float4E2M1FN" => return Some((Format::E2M1.encoding()?, 4)),
            "Float8E4M3" => (8, 3, 7, 0x77, Some(0x78), Some(0x7F)),
            "Float8E3M4" => (8, 4, 3, 0x6F, Some(0x70), Some(0x7F)),
            "Float6E3M2FN" => (6, 2, 3, 0x1F, None, None),
            "Float6E2M3FN" => (6, 3, 1, 0x1F, None, None),
            _ => return None,
        };
        Some((Self { fraction_bits, bias, largest, infinity, nan }, bits))
    }
}

impl Format {
    const ALL: [Self; 7] =
        [Self::E4M3, Self::E5M2, Self::E2M1, Self::Int4, Self::Int8, Self::FP16, Self::BF16];

    pub fn bits(self) -> u32 {
        match self {
            Self::E2M1 | Self::Int4 => 4,
            Self::E4M3 | Self::E5M2 | Self::Int8 => 8,
            Self::FP16 | Self::BF16 => 16,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Self::Int4 | Self::Int8)
    }

    /// `None` for what LLVM has a type of its own for.
    pub fn encoding(self) -> Option<Encoding> {
        let (fraction_bits, bias, largest, infinity, nan) = match self {
            Self::E4M3 => (3, 7, 0x7E, None, Some(0x7F)),
            Self::E5M2 => (2, 15, 0x7B, Some(0x7C), Some(0x7F)),
            Self::E2M1 => (1, 1, 0x7, None, None),
            _ => return None,
        };
        Some(Encoding { fraction_bits, bias, largest, infinity, nan })
    }

    fn strip(name: &str) -> Option<(Self, &str)> {
        Self::ALL.into_iter().find_map(|format| Some((format, name.strip_prefix(&format!("{format:?}"))?)))
    }
}

/// Each small float with its FPEncoding, the vendor in its functions' names, and its extension.
pub const ENCODINGS: [(Format, u32, &str, &str); 4] = [
    (Format::E4M3, FPEncoding::Float8E4M3EXT as u32, "EXT", "SPV_EXT_float8"),
    (Format::E5M2, FPEncoding::Float8E5M2EXT as u32, "EXT", "SPV_EXT_float8"),
    (Format::E2M1, encoding::E2M1, "EXT", "SPV_EXT_ocp_microscaling_types"),
    (Format::E2M1, encoding::E2M1_INTEL, "INTEL", "SPV_INTEL_float4"),
];

/// A name such as `__builtin_spirv_ClampConvertFP16ToE4M3INTEL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallConversion {
    pub from: Format,
    pub to: Format,
    pub is_clamped: bool,
    pub is_stochastic: bool,
    pub vendor: &'static str,
}

impl SmallConversion {
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix(PREFIX)?;
        let (is_clamped, name) = name.strip_prefix("Clamp").map_or((false, name), |rest| (true, rest));
        let stochastic = name.strip_prefix("StochasticRound");
        let (from, name) = Format::strip(stochastic.or_else(|| name.strip_prefix("Convert"))?)?;
        let (to, ending) = Format::strip(name.strip_prefix("To")?)?;
        let vendor = ["EXT", "INTEL"].into_iter().find(|&vendor| vendor == ending)?;
        (from != to).then_some(Self { from, to, is_clamped, is_stochastic: stochastic.is_some(), vendor })
    }

    pub fn name(self) -> String {
        let clamp = if self.is_clamped { "Clamp" } else { "" };
        let verb = if self.is_stochastic { "StochasticRound" } else { "Convert" };
        format!("{PREFIX}{clamp}{verb}{:?}To{:?}{}", self.from, self.to, self.vendor)
    }

    /// A clamped conversion to an 8-bit float also needs a decoration.
    pub fn opcode(self) -> Opcode {
        match (self.from.is_int(), self.to.is_int()) {
            (true, true) => Op::SConvert.into(),
            (true, false) => Op::ConvertSToF.into(),
            (false, true) if self.is_stochastic => opcode::CLAMP_STOCHASTIC_ROUND_F_TO_S,
            (false, true) if self.is_clamped => opcode::CLAMP_CONVERT_F_TO_S,
            (false, true) => Op::ConvertFToS.into(),
            (false, false) if self.is_stochastic => opcode::STOCHASTIC_ROUND_F_TO_F,
            (false, false) => Op::FConvert.into(),
        }
    }

    /// The row of [`ENCODINGS`] for `format`: that of the name's vendor, unless only another is enabled.
    pub fn encoding_row(self, format: Format, target: &module::Target) -> Option<(u32, &'static str)> {
        let rows = ENCODINGS.iter().filter(|row| row.0 == format);
        rows.min_by_key(|row| (!target.has(row.3), row.2 != self.vendor)).map(|row| (row.1, row.3))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_survive_a_round_trip() {
        for name in
            ["ConvertE4M3ToFP16EXT", "ClampStochasticRoundBF16ToInt4INTEL", "ClampConvertFP16ToE5M2INTEL"]
        {
            let name = format!("{PREFIX}{name}");
            assert_eq!(SmallConversion::parse(&name).map(SmallConversion::name), Some(name));
        }
        assert_eq!(SmallConversion::parse("__builtin_spirv_ConvertE4M3ToFP32EXT"), None);
    }
}
