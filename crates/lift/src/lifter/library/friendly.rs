//! The `__spirv_` function of any instruction, with the operands in the instruction's order.

use builtins::friendly::function_name;
use builtins::{Type as Spelling, space};
use ir::{Opcode, TypeKind, Value};
use module::grammar::{self, OperandKind};
use module::spirv::{ImageOperands, Op, StorageClass};
use module::{Id, Instruction, table};

use super::images::image_operands;
use super::{Argument, Effect};
use crate::Result;
use crate::checks::{mismatch, unsupported};
use crate::lifter::instructions::numeric_conversion;
use crate::lifter::{Lifter, PREVIEW};
use crate::types::{CHAR, Sign};

/// Whether operand `position` is read as unsigned.
fn reads_unsigned(instruction: Instruction<'_>, op: Op, position: usize) -> bool {
    match op {
        _ if numeric_conversion(op).is_some_and(|signs| signs.0 == Some(Sign::Unsigned)) => true,
        Op::SUDot | Op::SUDotAccSat => position == 1,
        Op::UDot | Op::UDotAccSat => instruction.form.operands[position.min(2)].kind == OperandKind::IdRef,
        Op::UMulExtended | Op::BitFieldUExtract => true,
        Op::ImageWrite => {
            position == 2 && image_operands(instruction, op).0.contains(ImageOperands::ZERO_EXTEND)
        }
        Op::AtomicUMin
        | Op::AtomicUMax
        | Op::GroupUMin
        | Op::GroupUMax
        | Op::GroupNonUniformUMin
        | Op::GroupNonUniformUMax => {
            instruction.form.operands.get(position).is_some_and(|operand| operand.kind == OperandKind::IdRef)
        }
        _ => false,
    }
}

/// How the `_R` ending spells the result, for the instructions whose operands do not determine it.
fn result_sign(instruction: Instruction<'_>, op: Op) -> Option<Sign> {
    use Op::*;
    match op {
        UDot | UDotAccSat | ReadClockKHR => Some(Sign::Unsigned),
        ImageRead | ImageSampleExplicitLod => {
            Some(Sign::unsigned_if(image_operands(instruction, op).0.contains(ImageOperands::ZERO_EXTEND)))
        }
        Bitcast | ImageQuerySize | ImageQuerySizeLod | SDot | SUDot | SDotAccSat | SUDotAccSat => {
            Some(Sign::Signed)
        }
        SubgroupBlockReadINTEL | SubgroupImageBlockReadINTEL | SubgroupImageMediaBlockReadINTEL => {
            Some(Sign::Signed)
        }
        _ if is_matrix_load(instruction.form.row) => Some(Sign::Signed),
        TaskSequenceCreateALTERA | ConvertPtrToU => Some(Sign::Signed),
        ConvertHandleToImageINTEL | ConvertHandleToSampledImageINTEL => Some(Sign::Signed),
        _ => numeric_conversion(op).map(|signs| signs.1.unwrap_or(Sign::Signed)),
    }
}

fn is_matrix_load(row: &table::Row) -> bool {
    !row.result.takes_only(table::Kind::Void)
        && row.operands.first().is_some_and(|first| first.pointee == table::Pointee::Component)
}

pub(super) fn effect(instruction: Instruction<'_>) -> Effect {
    match instruction.form.row.effect {
        table::Effect::Converges | table::Effect::Meets => Effect::Convergent,
        table::Effect::None => Effect::None,
        table::Effect::Reads | table::Effect::Writes => Effect::Memory,
    }
}

impl<'a> Lifter<'a> {
    pub(crate) fn friendly_call(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let op = instruction.op().unwrap_or(PREVIEW);
        let mut operands = Vec::new();
        self.survey.input.visit_operands(instruction, |kind, words| operands.push((kind, words)))?;
        // These take and give a byte for each bool of a vector.
        let has_bools_as_bytes = matches!(
            op,
            Op::Any | Op::All | Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal | Op::SignBitSet
        );
        if matches!(op, Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR) {
            return self.untyped_matrix_element(instruction);
        }
        let mut arguments = Vec::new();
        for (position, (kind, words)) in operands.into_iter().enumerate() {
            let sign = Sign::unsigned_if(reads_unsigned(instruction, op, position));
            let mut argument = match *words {
                [id] if grammar::is_id(kind) => self.friendly_argument(instruction, id, sign)?,
                [literal] if kind != OperandKind::LiteralString => {
                    self.number_argument(self.build.i32(literal), Sign::Signed)?
                }
                _ => return Err(unsupported(instruction)),
            };
            if has_bools_as_bytes && argument.value.ty().is_bool() && argument.value.ty().is_vector() {
                let bytes = self.build.cast(Opcode::SExt, argument.value, argument.value.ty().with_int(8))?;
                argument = self.number_argument(bytes, Sign::Signed)?;
            }
            arguments.push(argument);
        }
        let ty = self.types.result_type(instruction)?;
        let returned = match ty.kind() {
            TypeKind::Vector if has_bools_as_bytes && ty.is_bool() => ty.with_int(8),
            // Equal structs may have several names, but the function has one type.
            TypeKind::Struct => self.context.structure(&ty.parts(), ty.is_packed()),
            _ => ty,
        };
        let name = function_name(instruction.form) + &self.endings(instruction, op)?;
        let call = self.call_mangled(&name, returned, arguments, effect(instruction))?;
        if ty.is_vector() {
            self.build.cast(Opcode::Trunc, call, ty)
        } else {
            self.build.copy_members(call, ty)
        }
    }

    /// The same call as for a typed pointer, whose name tells the matrix.
    fn untyped_matrix_element(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let &[matrix, base, index] = instruction.operands else { return Err(unsupported(instruction)) };
        let base = Argument::pointer(
            self.pointer(base)?,
            self.types.friendly_spelling(matrix, Sign::Signed)?,
            false,
        );
        let arguments = vec![base, self.friendly_argument(instruction, index, Sign::Signed)?];
        self.call_mangled(
            "__spirv_AccessChain",
            self.types.result_type(instruction)?,
            arguments,
            Effect::Memory,
        )
    }

    pub(super) fn friendly_argument(
        &mut self,
        instruction: Instruction<'a>,
        id: Id,
        sign: Sign,
    ) -> Result<Argument<'a>> {
        if self.survey.outline(id).is_some() {
            let function = self.enqueued_function(id)?.value();
            return Ok(Argument::pointer(function, Spelling::Void, false));
        }
        // An operand that is a type is passed as a value of that type.
        if self.types.has(id) && instruction.opcode() == Op::CooperativeMatrixLengthKHR {
            return Ok(Argument {
                value: self.types.sized(id)?.poison(),
                spelling: self.types.friendly_spelling(id, sign)?,
            });
        }
        let (value, ty) = (self.value(id)?, self.types.type_id(id));
        if self.survey.definition(ty).opcode() != Op::TypeUntypedPointerKHR {
            return Ok(Argument { value, spelling: self.types.friendly_spelling(ty, sign)? });
        }
        let pointee = self.atomic_type(instruction).or_else(|| self.infer_pointee(id));
        let pointee = pointee.map_or(Ok(CHAR), |pointee| self.types.friendly_spelling(pointee, sign))?;
        Ok(Argument::pointer(value, pointee, false))
    }

    /// What follows the instruction's name, for what neither the operands nor the opcode say.
    fn endings(&self, instruction: Instruction<'a>, op: Op) -> Result<String> {
        let declaration = || self.survey.definition(instruction.result_type);
        Ok(match op {
            Op::GenericCastToPtrExplicit => {
                match StorageClass::from_u32(instruction.operands[1]).and_then(space::of) {
                    Some(space::GLOBAL) => "_ToGlobal".into(),
                    Some(space::LOCAL) => "_ToLocal".into(),
                    _ => "_ToPrivate".into(),
                }
            }
            Op::BuildNDRange => format!("_{}D", self.range_dimensions(instruction)?),
            Op::CreatePipeFromPipeStorage => match declaration().operands.first() {
                Some(0) => "_read".into(),
                Some(1) => "_write".into(),
                _ => "_read_write".into(),
            },
            _ => {
                let result = result_sign(instruction, op)
                    .map(|sign| self.result_ending(instruction.result_type, sign));
                let modes = numeric_conversion(op).map(|_| self.conversion_modes(instruction).suffix());
                result.transpose()?.into_iter().chain(modes).collect()
            }
        })
    }

    pub(super) fn result_ending(&self, id: Id, sign: Sign) -> Result<String> {
        let ty = self.types.get(id)?;
        if ty.kind() == TypeKind::TargetExtension {
            let name = self.types.friendly_handle_name(id)?;
            return Ok(format!("_RPU3AS1{}{name}", name.len()));
        }
        let number = sign.number(ty).ok_or_else(|| mismatch(&[ty]))?;
        Ok(builtins::friendly::result_suffix(number, ty.lanes()))
    }
}
