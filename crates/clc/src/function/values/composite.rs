//! Building vectors and aggregates, and taking them apart.

use module::spirv::Op;
use module::{Id, Instruction};

use crate::function::{Body, matched, mismatch};
use crate::instructions::continued_operands;
use crate::syntax::primary;
use crate::types::{Num, Ty};
use crate::{Result, ensure, limits};

/// A part of a composite variable, as something to read or assign.
struct Slot {
    ty: Ty,
    place: String,
    /// The vector that it is a lane of.
    vector: Option<Num>,
}

impl Body<'_, '_> {
    /// Also builds the composite constants that hold addresses.
    pub fn construct(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (types, ty) = (&self.program.types, self.result_type(instruction)?);
        let parts = match matches!(
            instruction.op(),
            Some(
                Op::CompositeConstructReplicateEXT
                    | Op::ConstantCompositeReplicateEXT
                    | Op::SpecConstantCompositeReplicateEXT
            )
        ) {
            true => self.program.folder().replicate(ty, instruction.operands[0])?,
            false => continued_operands(self.program.module, instruction).into_owned(),
        };
        if let Some(vector) = ty.number() {
            return self.define(instruction, &self.vector(vector, &parts)?).map(drop);
        }
        matched(types.part_count(ty)? == parts.len() as u64, "the number of constituents is wrong")?;
        let name = self.define(instruction, "")?;
        for (index, part) in (0..).zip(parts) {
            self.assign(self.slot(&name, ty, &[index])?, part)?;
        }
        Ok(())
    }

    fn vector(&self, vector: Num, parts: &[Id]) -> Result<String> {
        let (mut lanes, mut texts) = (0, Vec::new());
        for &part in parts {
            let (ty, text) = self.number(part, vector.kind)?;
            matched(ty.bits == vector.bits, "a constituent has the wrong width")?;
            lanes += usize::from(ty.lanes);
            texts.push(if ty.is_vector() { text.to_string() } else { vector.lane_from_scalar(&text) });
        }
        matched(vector.is_vector() && lanes == vector.lanes.into(), "the number of lanes is wrong")?;
        Ok(vector.gather(texts))
    }

    fn slot(&self, composite: &str, ty: Ty, path: &[u32]) -> Result<Slot> {
        let mut slot = Slot { ty, place: primary(composite), vector: None };
        for &index in path {
            let part = self.program.types.part(slot.ty, index.into())?;
            slot = Slot { ty: part.ty, place: slot.place + &part.selector, vector: slot.ty.number() };
        }
        Ok(slot)
    }

    /// An aggregate holds an event as an integer, so that goes through memory.
    fn token_place(&self, slot: &Slot, integer: &str) -> Result<String> {
        let types = &self.program.types;
        Ok(format!("*(private {} *)&{integer}", types.alias(slot.ty, types.layout(slot.ty)?.alignment)?))
    }

    fn assign(&mut self, slot: Slot, part: Id) -> Result<()> {
        let mut value = self.typed(part, slot.ty)?.to_string();
        if let Some(vector) = slot.vector {
            value = vector.lane_from_scalar(&value);
        } else if let Ty::Token(_) = slot.ty {
            let integer = self.temporary(self.program.types.size_type(), "0");
            self.line(format_args!("{} = {value};", self.token_place(&slot, &integer)?));
            value = integer;
        }
        self.line(format_args!("{} = {value};", slot.place));
        limits::check_output(self.code.len())
    }

    pub fn extract(&mut self, instruction: Instruction<'_>) -> Result<String> {
        let composite = self.value(instruction.operands[0])?;
        let (slot, result) = (
            self.slot(&composite.text, composite.ty, &instruction.operands[1..])?,
            self.result_type(instruction)?,
        );
        match (slot.ty, result) {
            (Ty::Pointer(from), Ty::Pointer(to)) if from != to => {
                self.cast_space(&slot.place, from.space, to)
            }
            _ if slot.ty != result => Err(mismatch("the part has another type than the result")),
            (Ty::Token(_), _) => {
                let integer = self.temporary(self.program.types.size_type(), &slot.place);
                self.token_place(&slot, &integer)
            }
            _ => Ok(slot.place),
        }
    }

    pub fn insert(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (ty, operands) = (self.result_type(instruction)?, instruction.operands);
        let name = self.define(instruction, &self.typed(operands[1], ty)?)?;
        self.assign(self.slot(&name, ty, &operands[2..])?, operands[0])
    }

    pub fn shuffle(&mut self, instruction: Instruction<'_>) -> Result<String> {
        let (operands, picks) = instruction.operands.split_at(2);
        let result = self.result_type(instruction)?;
        let result = result.number().ok_or_else(|| {
            self.program.types.layout(result).err().unwrap_or_else(|| mismatch("the result is not a vector"))
        })?;
        let ((first_type, first), (second_type, second)) =
            (self.number(operands[0], result.kind)?, self.number(operands[1], result.kind)?);
        let types = [first_type, second_type, result];
        let are_alike = types.iter().all(|ty| ty.is_vector() && ty.bits == result.bits);
        matched(are_alike && picks.len() == result.lanes.into(), "the vectors do not fit together")?;
        let (split, end) = (u32::from(first_type.lanes), u32::from(first_type.lanes + second_type.lanes));
        ensure(picks.iter().all(|&pick| pick < end || pick == u32::MAX), "a component is out of range")?;
        // Any lane serves for an undefined one.
        let filler = picks.iter().copied().find(|&pick| pick < end).unwrap_or(0);
        let picks = picks.iter().map(|&pick| if pick < end { pick } else { filler });
        let picks: Vec<_> =
            picks.map(|pick| if pick < split { (&first, pick) } else { (&second, pick - split) }).collect();
        Ok(match picks.iter().all(|pick| pick.0 == picks[0].0) {
            true => picks.iter().fold(primary(picks[0].0) + ".s", |text, pick| format!("{text}{:x}", pick.1)),
            false => result.gather(picks.iter().map(|&(vector, lane)| result.component(vector, lane as u8))),
        })
    }

    /// The lane of the variable `vector` at `index`, which is kept in range.
    fn dynamic_lane(&self, ty: Ty, vector: &str, index: Id) -> Result<(Num, String)> {
        let ty =
            ty.number().filter(|ty| ty.is_vector()).ok_or_else(|| mismatch("the operand is not a vector"))?;
        let lane = self.program.types.alias(ty.stored_lane().into(), ty.lane().size())?;
        // The room of a fourth lane holds no value.
        let within = if ty.lanes == 3 { "% 3".into() } else { format!("& {}", ty.lanes - 1) };
        Ok((ty, format!("((private {lane} *)&{vector})[{} {within}]", self.integer(index)?)))
    }

    pub fn extract_dynamic(&mut self, instruction: Instruction<'_>) -> Result<String> {
        let vector = self.value(instruction.operands[0])?;
        let copy = self.temporary(self.program.types.spell(vector.ty)?, &vector.text);
        let (ty, lane) = self.dynamic_lane(vector.ty, &copy, instruction.operands[1])?;
        matched(
            self.result_type(instruction)? == ty.lane().into(),
            "the result is not a lane of the vector",
        )?;
        Ok(lane)
    }

    pub fn insert_dynamic(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (ty, operands) = (self.result_type(instruction)?, instruction.operands);
        let name = self.define(instruction, &self.typed(operands[0], ty)?)?;
        let (vector, place) = self.dynamic_lane(ty, &name, operands[2])?;
        self.assign(Slot { ty: vector.lane().into(), place, vector: Some(vector) }, operands[1])
    }

    /// Copies part by part, since one of the types may be packed.
    pub fn copy_logical(&mut self, instruction: Instruction<'_>) -> Result<()> {
        enum Work {
            Copy((Ty, String), (Ty, String)),
            EndLoop,
        }
        let (types, source) = (&self.program.types, self.value(instruction.operands[0])?);
        let target = (self.result_type(instruction)?, self.define(instruction, "")?.to_string());
        let mut pending = vec![Work::Copy(target, (source.ty, primary(&source.text)))];
        while let Some(work) = pending.pop() {
            let Work::Copy((to, target), (from, source)) = work else {
                self.close("");
                continue;
            };
            limits::check_output(self.code.len())?;
            if to == from {
                self.line(format_args!("{target} = {source};"));
                continue;
            }
            let (count, elements) = (types.part_count(to)?, (types.element(to)?, types.element(from)?));
            let are_alike =
                count == types.part_count(from)? && to.number().is_none() && from.number().is_none();
            matched(are_alike && elements.0.is_some() == elements.1.is_some(), "the types differ in shape")?;
            self.program.budget.spend(1 + if elements.0.is_some() { 0 } else { count as usize })?;
            if let (Some(to), Some(from)) = elements {
                let index = self.open_loop(count);
                pending.push(Work::EndLoop);
                pending.push(Work::Copy(
                    (to, format!("{target}.e[{index}]")),
                    (from, format!("{source}.e[{index}]")),
                ));
                continue;
            }
            for index in (0..count).rev() {
                let (to, from) = (types.part(to, index)?, types.part(from, index)?);
                pending.push(Work::Copy(
                    (to.ty, target.clone() + &to.selector),
                    (from.ty, source.clone() + &from.selector),
                ));
            }
        }
        Ok(())
    }
}
