//! Evaluates the instructions that define constants, with the caller's values for specialization constants.

mod lanes;
mod operations;

use builtins::opencl::images::Sampler;
use module::spirv::{Op, SamplerAddressingMode, SamplerFilterMode};
use module::{Diagnostic, ErrorKind, Id, Instruction};

use crate::annotations::Annotations;
use crate::constants::{Constant, Constants, Data, retyped};
use crate::instructions::{is_undefined, operation};
use crate::limits::Budget;
use crate::types::{Kind, Num, Ty, Types};
use crate::{Result, ensure};

/// What has been declared before a constant.
pub struct Folder<'p> {
    pub annotations: &'p Annotations<'p>,
    pub types: &'p Types<'p>,
    pub constants: &'p Constants,
    pub budget: &'p Budget,
}

impl Folder<'_> {
    /// The constant that `instruction` defines.
    pub fn evaluate(&self, instruction: Instruction<'_>, given: Option<&[u8]>) -> Result<Constant> {
        use Op::*;
        let (op, ty) = (instruction.op().unwrap_or(Nop), self.types.get(instruction.result_type)?);
        let data = match (op, instruction.operands) {
            _ if matches!(ty, Ty::Inexpressible(_)) => Data::Zero,
            _ if op == ConstantNull || is_undefined(instruction) => Data::Zero,
            (ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse, _) => {
                ensure(ty == Num::BOOL.into(), "the type is not bool")?;
                Data::Bits(matches!(op, ConstantTrue | SpecConstantTrue).into())
            }
            (Constant | SpecConstant, words) => {
                let number = ty.number().filter(|number| !number.is_vector() && number.kind != Kind::Bool);
                let number = number.filter(|number| words.len() == usize::from(number.bits).div_ceil(32));
                let number = number.ok_or_else(|| Diagnostic::invalid("the number does not fit its type"))?;
                Data::Bits(
                    words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word))
                        & number.all_ones(),
                )
            }
            (ConstantComposite | SpecConstantComposite, parts) => self.composite(ty, parts)?,
            (ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT, &[part]) => {
                self.composite(ty, &self.replicate(ty, part)?)?
            }
            (ConstantSampler, &[addressing, normalized, filter]) => {
                ensure(ty == Ty::Sampler, "the type is not a sampler")?;
                Data::Sampler(Sampler {
                    addressing: SamplerAddressingMode::from_u32(addressing)
                        .unwrap_or(SamplerAddressingMode::None),
                    is_normalized: normalized != 0,
                    filter: SamplerFilterMode::from_u32(filter).unwrap_or(SamplerFilterMode::Nearest),
                })
            }
            (SpecConstantOp, _) => self.fold(operation(instruction)?, ty)?,
            // Such as a pointer to a function, which is a fault only where it is used.
            _ => Data::Unfolded,
        };
        let given = given.filter(|_| matches!(op, SpecConstant | SpecConstantTrue | SpecConstantFalse));
        let data = given.zip(ty.number()).map_or(Ok(data), |(bytes, number)| specialized(bytes, number))?;
        Ok(self::Constant::new(ty, data))
    }

    /// The operands that fill `composite` with `part`.
    pub fn replicate(&self, composite: Ty, part: Id) -> Result<Vec<Id>> {
        let count = usize::try_from(self.types.part_count(composite)?).unwrap_or(usize::MAX);
        self.budget.spend(count)?;
        Ok(vec![part; count])
    }

    fn composite(&self, ty: Ty, ids: &[Id]) -> Result<Data> {
        let Ok(count) = self.types.part_count(ty) else {
            // Any use will report that the type has no layout.
            ensure(matches!(ty, Ty::Aggregate(_)), "the type is not a composite")?;
            return Ok(Data::Zero);
        };
        ensure(count == ids.len() as u64, "the number of constituents does not match the type")?;
        let element = self.types.element(ty)?;
        let part = |(index, &id)| {
            let expected = element.map_or_else(|| self.types.part(ty, index).map(|part| part.ty), Ok)?;
            retyped(self.constants.expect(id)?, expected)
        };
        Ok(Data::Parts((0..).zip(ids).map(part).collect::<Result<_>>()?))
    }
}

fn specialized(bytes: &[u8], number: Num) -> Result<Data> {
    if bytes.len() as u64 != number.size() {
        let cause =
            format!("the value given for this constant has {} bytes, not {}", bytes.len(), number.size());
        return Err(Diagnostic::error(ErrorKind::InvalidOption, cause));
    }
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    Ok(Data::Bits(if number == Num::BOOL { (bits != 0).into() } else { bits }))
}
