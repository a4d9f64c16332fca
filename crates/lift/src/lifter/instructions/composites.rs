//! Building vectors, arrays and structs, and taking them apart.

use ir::{Type, Value};
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::checks::{has_members, require};
use crate::lifter::Lifter;

impl<'a> Lifter<'a> {
    pub(super) fn composite_operation(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        let operands = instruction.operands;
        Ok(Some(match op {
            Op::CompositeExtract => {
                if let (Some(variable), &[_, lane]) = (self.loaded_built_in(operands[0]), operands)
                    && lane < self.built_in_type(variable)?.lanes()
                {
                    return self.call_built_in(variable, Some(self.build.i32(lane))).map(Some);
                }
                let [whole] = self.operands(instruction)?;
                self.build.extract(whole, &operands[1..])?
            }
            Op::CompositeInsert => {
                let [part, whole] = self.operands(instruction)?;
                self.build.insert(whole, part, &operands[2..])?
            }
            Op::VectorExtractDynamic => match (self.loaded_built_in(operands[0]), self.value(operands[1])?) {
                (Some(variable), index) => self.call_built_in(variable, Some(index))?,
                (None, index) => {
                    let vector = self.value(operands[0])?;
                    self.build.extract_lane(vector, self.below(index, vector.ty().lanes())?)?
                }
            },
            Op::VectorInsertDynamic => {
                let [vector, lane, index] = self.operands(instruction)?;
                self.build.insert_lane(vector, lane, self.below(index, vector.ty().lanes())?)?
            }
            Op::VectorShuffle => self.vector_shuffle(instruction)?,
            Op::CompositeConstruct | Op::CompositeConstructReplicateEXT => self.construct(instruction, op)?,
            Op::CopyObject => self.value(operands[0])?,
            _ => return Ok(None),
        }))
    }

    /// The built-in variable that `id` is a postponed load of.
    fn loaded_built_in(&self, id: Id) -> Option<Id> {
        self.values.postponed(id, Op::Load).map(|load| load.operands[0])
    }

    /// LLVM wants both vectors to have one length, so the shorter is widened.
    fn vector_shuffle(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let [first, second] = self.operands(instruction)?;
        require(first.ty().is_vector() && second.ty().is_vector(), &[first.ty(), second.ty()])?;
        let (first_lanes, second_lanes) = (first.ty().lanes(), second.ty().lanes());
        let lanes = first_lanes.max(second_lanes);
        let mask = instruction.operands[2..].iter().map(|&lane| match lane {
            // The lane is undefined, but LLVM's would be poison. Mostly the second vector is undefined too.
            u32::MAX => Ok(lanes),
            _ if lane < first_lanes => Ok(lane),
            _ if lane < first_lanes + second_lanes => Ok(lane - first_lanes + lanes),
            _ => Err(Diagnostic::invalid(format!("the vectors have no lane {lane}"))),
        });
        let mask = mask.collect::<Result<Vec<_>>>()?;
        self.build.shuffle(
            self.build.with_lanes(first, lanes, None)?,
            self.build.with_lanes(second, lanes, None)?,
            &mask,
        )
    }

    /// The one operand of a replicating instruction, once for each member of `ty`.
    pub(crate) fn replicated(&self, instruction: Instruction<'a>, ty: Type<'a>) -> Result<Vec<Id>> {
        require(has_members(ty), &[ty])?;
        self.survey.budget.spend(ty.length())?;
        Ok(vec![instruction.operands[0]; ty.length() as usize])
    }

    fn construct(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        let ty = self.types.sized(instruction.result_type)?;
        let parts = if op == Op::CompositeConstruct {
            self.survey.members(instruction)
        } else {
            self.replicated(instruction, ty)?.into()
        };
        let mut members = Vec::with_capacity(parts.len());
        for &part in parts.iter() {
            let value = self.value(part)?;
            // A vector can be put together from shorter ones.
            if ty.is_vector() { members.extend(self.build.lanes(value)?) } else { members.push(value) }
        }
        self.build.compose(ty, &members)
    }

    pub(super) fn copy_logical(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let ([value], to) = (self.operands(instruction)?, self.types.sized(instruction.result_type)?);
        let from = self.types.facts(self.types.type_id(instruction.operands[0]))?;
        if from.shape != self.types.facts(instruction.result_type)?.shape || from.ty == to {
            return self.build.copy_members(value, to);
        }
        let variable = self.build.spill(value)?;
        Ok(self.build.reload(to, variable))
    }
}
