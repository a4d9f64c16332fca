//! Fast-math flags, from a decoration or from the kernel's default.

use builtins::hints::spellings::FAST_MATH;
use ir::{FastMath, Type, Value};
use module::spirv::{Decoration, ExecutionMode, FPFastMathMode as Mode};
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::lifter::Lifter;

fn flags(mask: u32) -> Result<FastMath> {
    let mode = Mode::from_bits_retain(mask);
    if mode.contains(Mode::ALLOW_TRANSFORM) && !mode.contains(Mode::ALLOW_CONTRACT | Mode::ALLOW_REASSOC) {
        return Err(Diagnostic::invalid("AllowTransform needs AllowContract and AllowReassoc"));
    }
    Ok(FAST_MATH
        .iter()
        .filter(|row| mode.contains(row.1))
        .fold(FastMath::default(), |all, row| all | FastMath::named(row.0)))
}

/// By scalar type, the flags of the operations that state none.
#[derive(Default)]
pub(crate) struct FastMathDefaults<'a>(Vec<(Type<'a>, FastMath)>);

impl<'a> Lifter<'a> {
    /// Entry points that share a function may disagree, so such a function has none.
    pub(super) fn fast_math_defaults(&mut self, function: Id) -> Result<FastMathDefaults<'a>> {
        let (survey, mut defaults) = (self.survey, Vec::new());
        let mut kernels = survey.kernels_of(function).filter(|_| !survey.is_called(function));
        let (Some(kernel), None) = (kernels.next(), kernels.next()) else {
            return Ok(FastMathDefaults(defaults));
        };
        for &mode in survey
            .modes(kernel)
            .iter()
            .filter(|mode| mode.operands[1] == ExecutionMode::FPFastMathDefault as u32)
        {
            let default = self.at(mode, |lifter| {
                Ok((
                    lifter.types.get(mode.operands[2])?,
                    flags(lifter.values.small_literal(mode.operands[3])?)?,
                ))
            })?;
            if default.0.is_float()
                && !default.0.is_vector()
                && defaults.iter().all(|known| known.0 != default.0)
            {
                defaults.push(default);
            }
        }
        Ok(FastMathDefaults(defaults))
    }

    /// Gives the new instruction `built` the flags of `instruction`, whose first operand is `first`.
    #[inline]
    pub(crate) fn with_fast_math(
        &self,
        instruction: Instruction<'a>,
        built: Value<'a>,
        first: Value<'a>,
    ) -> Result<Value<'a>> {
        let (survey, id) = (self.survey, instruction.result);
        let allowed = match survey.literal(id, Decoration::FPFastMathMode) {
            Some(mask) => Some(flags(mask)?),
            None if self.body.fast_math_defaults.0.is_empty()
                || survey.has(id, Decoration::NoContraction) =>
            {
                None
            }
            None => self
                .body
                .fast_math_defaults
                .0
                .iter()
                .find(|row| row.0 == first.ty().scalar())
                .map(|row| row.1),
        };
        allowed.zip(built.as_instruction()).inspect(|(allowed, built)| built.add_fast_math(*allowed));
        Ok(built)
    }
}
