//! `__spirv_` names: one function for each instruction, with the operands in the instruction's order.

use module::grammar::Form;
use module::spirv::{FPRoundingMode, OpenclStd100Op as Std};
use module::table::{self, Row};
use rspirv::grammar::OPENCL_STD_100_INSTRUCTION_TABLE;

use crate::Number;
use crate::variables::Variable;

pub const PREFIX: &str = "__spirv_";
const EXTENDED_PREFIX: &str = "ocl_";

/// The function by which clang turns a constant into a sampler.
pub const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";

const ROUNDING_SUFFIXES: [(FPRoundingMode, &str); 4] = [
    (FPRoundingMode::RTE, "_rte"),
    (FPRoundingMode::RTZ, "_rtz"),
    (FPRoundingMode::RTP, "_rtp"),
    (FPRoundingMode::RTN, "_rtn"),
];

/// The `_sat` and `_rte` endings that conversions have under both their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conversion {
    pub saturated: bool,
    pub rounding: Option<FPRoundingMode>,
}

impl Conversion {
    /// Splits the endings off `name`.
    pub fn strip(name: &str) -> (&str, Self) {
        let rounded = ROUNDING_SUFFIXES
            .iter()
            .find_map(|&(mode, suffix)| Some((name.strip_suffix(suffix)?, Some(mode))));
        let (name, rounding) = rounded.unwrap_or((name, None));
        let unsaturated = name.strip_suffix("_sat");
        (unsaturated.unwrap_or(name), Self { saturated: unsaturated.is_some(), rounding })
    }

    pub fn suffix(self) -> String {
        let rounding =
            ROUNDING_SUFFIXES.iter().find(|row| Some(row.0) == self.rounding).map_or("", |row| row.1);
        format!("{}{rounding}", if self.saturated { "_sat" } else { "" })
    }
}

/// What a `__spirv_` function stands for.
#[derive(Clone, Copy, Debug)]
pub enum Friendly {
    Core {
        form: &'static Form,
        /// The scalar of the `_R` ending, which alone tells a signed result from an unsigned one.
        result: Option<Number>,
        conversion: Conversion,
    },
    Extended(Std),
    Variable(&'static Variable),
}

impl Friendly {
    /// Its rules in the table of instructions. A variable has none.
    pub fn row(self) -> Option<&'static Row> {
        match self {
            Self::Core { form, .. } => Some(form.row),
            Self::Extended(instruction) => Some(table::extended(instruction)),
            Self::Variable(_) => None,
        }
    }

    /// Reads a demangled name. `None` if it is not one of ours, or names nothing that the grammar knows.
    pub fn parse(name: &str) -> Option<Self> {
        if let Some(variable) = Variable::from_friendly_name(name) {
            return Some(Self::Variable(variable));
        }
        if let Some(form) = crate::arbitrary::named(name) {
            return Some(Self::Core { form, result: None, conversion: Conversion::default() });
        }
        let name = name.strip_prefix(PREFIX)?;
        if let Some(name) = name.strip_prefix(EXTENDED_PREFIX) {
            let plain = name.split_once("_R").map_or(name, |(plain, _)| plain.trim_end_matches('_'));
            return extended_named(plain).map(Self::Extended);
        }
        let (name, conversion) = Conversion::strip(name);
        let (opcode, endings) = name.split_once('_').unwrap_or((name, ""));
        let result =
            endings.trim_start_matches('_').strip_prefix('R').and_then(Number::parse).map(|parsed| parsed.0);
        Some(Self::Core { form: form_named(opcode)?, result, conversion })
    }
}

/// Front ends tell overloads apart by any ending after the vendor's tag, and overloads of OpCompositeConstruct by
/// the name of a type.
fn form_named(name: &str) -> Option<&'static Form> {
    let ends = ["KHR", "EXT", "INTEL", "CompositeConstruct"]
        .into_iter()
        .filter_map(|tag| Some(name.find(tag)? + tag.len()));
    Form::named(name).or_else(|| Form::named(&name[..ends.min()?]))
}

/// The name of an instruction's function. Consumers know the FPGA instructions by their first vendor.
pub fn function_name(form: &Form) -> String {
    format!("{PREFIX}{}", form.name.replace("ALTERA", "INTEL"))
}

/// The OpenCL.std instruction called `name`.
pub fn extended_named(name: &str) -> Option<Std> {
    let row = OPENCL_STD_100_INSTRUCTION_TABLE.iter().find(|row| row.opname == name)?;
    Std::from_u32(row.opcode.into())
}

pub fn extended_name(instruction: Std) -> String {
    format!("{PREFIX}{EXTENDED_PREFIX}{instruction:?}")
}

/// The `_R` ending for a result that the operands do not determine.
pub fn result_suffix(number: Number, lanes: u32) -> String {
    let lanes = if lanes == 1 { String::new() } else { lanes.to_string() };
    format!("_R{}{lanes}", number.name().unwrap_or("int"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use module::spirv::Op;

    #[test]
    fn endings_are_read() {
        let Some(Friendly::Core { form, result, conversion }) =
            Friendly::parse("__spirv_ConvertFToU_Ruchar4_sat_rte")
        else {
            panic!("not a core instruction");
        };
        assert_eq!((form.opcode, result), (Op::ConvertFToU.into(), Some(Number::Unsigned(8))));
        assert_eq!(conversion, Conversion { saturated: true, rounding: Some(FPRoundingMode::RTE) });
    }

    #[test]
    fn extended_names_take_one_or_two_underscores() {
        for name in ["__spirv_ocl_vloadn_Rint2", "__spirv_ocl_vloadn__Rint2"] {
            assert!(matches!(Friendly::parse(name), Some(Friendly::Extended(Std::vloadn))), "{name}");
        }
        assert!(matches!(Friendly::parse("__spirv_ocl_s_add_sat"), Some(Friendly::Extended(Std::s_add_sat))));
    }
}
