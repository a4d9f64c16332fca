//! Constants, specialized and folded.

mod floats;
mod fold;
mod fold_lanes;
mod literal;

use std::rc::Rc;

use builtins::opencl::images::Sampler;
use module::spirv::{Op, SamplerAddressingMode, SamplerFilterMode};
use module::{Diagnostic, ErrorKind, Id, Instruction};

pub use fold::operation;
pub use literal::number_literal;

use floats::{float_bits, float_value};

use crate::program::Program;
use crate::types::{Kind, Num, Ty};
use crate::{Result, ensure};

#[derive(Clone)]
pub enum Data {
    /// Null. It stands for undefined values too.
    Zero,
    Bits(u64),
    Parts(Rc<[Constant]>),
    /// In a pointer or an integer.
    Address {
        variable: Id,
        offset: i64,
    },
    Sampler(Sampler),
    /// What only a function can compute, if anything can.
    Unfolded,
}

#[derive(Clone)]
pub struct Constant {
    pub ty: Ty,
    pub data: Data,
    pub has_nan: bool,
    /// Whether it depends on an address. A function computes such a constant from its instruction.
    pub is_computed: bool,
}

impl Constant {
    pub fn new(ty: Ty, data: Data) -> Self {
        let (has_nan, is_computed) = match (&data, ty) {
            (&Data::Bits(bits), Ty::Number(number)) => {
                (number.kind == Kind::Float && float_value(number, bits).is_nan(), false)
            }
            (Data::Parts(parts), _) => {
                (parts.iter().any(|part| part.has_nan), parts.iter().any(|part| part.is_computed))
            }
            _ => (false, matches!(data, Data::Address { .. } | Data::Unfolded)),
        };
        Self { ty, data, has_nan, is_computed }
    }

    /// The bits of a scalar or a pointer.
    pub fn bits(&self) -> Option<u64> {
        match (&self.data, self.ty) {
            (&Data::Bits(bits), _) => Some(bits),
            (Data::Zero, Ty::Number(Num { lanes: 1, .. }) | Ty::Pointer(_)) => Some(0),
            _ => None,
        }
    }

    /// Whether it is null, or a scalar or a flat composite of zeros.
    pub fn is_zero(&self) -> bool {
        match &self.data {
            Data::Parts(parts) => parts.iter().all(|part| part.bits() == Some(0)),
            data => matches!(data, Data::Zero | Data::Bits(0)),
        }
    }

    /// The bits in each lane of a scalar or a vector.
    pub fn lanes(&self) -> Option<Vec<u64>> {
        let number = self.ty.number()?;
        match &self.data {
            Data::Zero => Some(vec![0; number.lanes.into()]),
            Data::Parts(parts) => parts.iter().map(Self::bits).collect(),
            _ => Some(vec![self.bits()?]),
        }
    }

    fn from_lanes(number: Num, lanes: &[u64]) -> Self {
        let lane = |&bits: &u64| Self::new(number.lane().into(), Data::Bits(bits & number.all_ones()));
        match lanes {
            [only] => lane(only),
            _ => Self::new(number.into(), Data::Parts(lanes.iter().map(lane).collect())),
        }
    }
}

impl<'m> Program<'m> {
    pub fn constant(&self, id: Id) -> Result<&Constant> {
        let missing =
            || Diagnostic::invalid(format!("%{id} is not a constant that is defined before its use"));
        self.constants.get(&id).ok_or_else(missing)
    }

    /// The value of `id`, if it is a scalar integer that is known now.
    pub fn known(&self, id: Id) -> Option<u64> {
        let constant = self.constants.get(&id)?;
        constant.ty.number().filter(|number| number.kind == Kind::Integer).and(constant.bits())
    }

    pub fn known_signed(&self, id: Id) -> Option<i64> {
        Some(self.constants.get(&id)?.ty.number()?.sign_extend(self.known(id)?))
    }

    pub fn literal_integer(&self, id: Id) -> Result<u64> {
        self.known(id).ok_or_else(|| Diagnostic::invalid(format!("%{id} is not a constant integer")))
    }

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
            retyped(self.constant(id)?, expected)
        };
        Ok(Data::Parts((0..).zip(ids).map(part).collect::<Result<_>>()?))
    }
}

pub fn is_undefined(instruction: Instruction<'_>) -> bool {
    instruction.opcode() == Op::Undef || instruction.opcode() == module::grammar::preview::opcode::POISON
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

/// `constant` as a value of type `ty`. Producers disagree with themselves about what pointers point to.
pub fn retyped(constant: &Constant, ty: Ty) -> Result<Constant> {
    let are_pointers = constant.ty.pointer().is_some() && ty.pointer().is_some();
    ensure(constant.ty == ty || are_pointers, "a constant has the wrong type")?;
    Ok(Constant { ty, ..constant.clone() })
}
