//! The part of `friendly` that states a texel's sign, which front ends leave to the mangled name.

use builtins::Number;
use builtins::friendly::Friendly;
use ir::Instruction;
use module::Version;
use module::spirv::{ImageOperands, Op};

use crate::config::Config;

/// The operand that says `texel`'s sign, if the version has it. Without one a driver takes texels as signed, so an
/// unsigned one is worth a rise in the version.
pub(super) fn operand(config: &Config, texel: Number) -> ImageOperands {
    match texel {
        Number::Signed(_) if config.target.version >= Version::V1_4 => ImageOperands::SIGN_EXTEND,
        Number::Unsigned(_) if config.target.max_version >= Version::V1_4 => ImageOperands::ZERO_EXTEND,
        _ => ImageOperands::NONE,
    }
}

/// The position of an image access's mask, and what it should be, if it lacks a sign that the name has.
pub(super) fn missing(config: &Config, meaning: Friendly, call: Instruction<'_>) -> Option<(usize, u32)> {
    let Friendly::Core { form, result, .. } = meaning else { return None };
    let symbol = || call.called_value().name();
    let (position, texel) = match form.opcode.op()? {
        Op::ImageRead | Op::ImageSampleExplicitLod => {
            (2, result.or_else(|| builtins::template_result(&symbol())?.number())?)
        }
        Op::ImageWrite => (3, builtins::demangle(&symbol())?.parameters.get(2)?.number()?),
        _ => return None,
    };
    let arguments = call.arguments();
    let stated = arguments.get(position).map_or(Some(0), |mask| mask.as_uint())? as u32;
    let (signs, wanted) = (ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND, operand(config, texel));
    (arguments.len() >= position && stated & signs.bits() == 0 && !wanted.is_empty())
        .then_some((position, stated | wanted.bits()))
}
