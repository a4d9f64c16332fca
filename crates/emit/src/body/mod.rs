//! The instructions of a function, one family a file.

mod arithmetic;
mod builtins;
mod calls;
mod composites;
mod control;
mod conversions;
mod debug;
mod hints;
mod indirect;
mod irregular;
mod loop_controls;
mod loops;
mod memory;
mod pointer_casts;
pub(crate) mod shader;
mod small_floats;
mod specialization;

use ir::{Block, Instruction, Opcode, Value, ValueKind, ValueMap};
use module::Operand::IdRef;
use module::spirv::Op;
use module::{Code, Diagnostic, Id, Operand, Quirk};
use passes::place_of;
use rustc_hash::FxHashMap;

use crate::pointees::Pointees;
use crate::signatures::Summary;
use crate::{Emitter, Result, Typed};

/// What stands for an instruction without a result.
const NOTHING: Typed = Typed { id: 0, ty: 0 };
/// A load has six, and most other instructions have five.
const WORDS_PER_INSTRUCTION: usize = 6;
const CASTS_OF_A_BLOCK: usize = 200;

struct Body<'e, 'c> {
    emitter: &'e mut Emitter<'c>,
    code: &'e mut Code,
    pointees: &'e Pointees<'c>,
    result_type: Id,
    values: ValueMap<'c, Typed>,
    flow: control::Flow<'c>,
    loops: loops::Loops<'c>,
    /// Pointers already cast, by id and type: in the entry block, which all others can use, and in this block.
    entry_casts: FxHashMap<(Id, Id), Id>,
    block_casts: FxHashMap<(Id, Id), Id>,
    summary: Summary<'c>,
    /// `None` if the function has no debug info.
    marks: Option<debug::Marks<'c>>,
}

/// Appends `blocks`, each of which must come after its dominators.
pub(crate) fn write<'c>(
    emitter: &mut Emitter<'c>,
    code: &mut Code,
    blocks: &[Block<'c>],
    pointees: &Pointees<'c>,
    parameters: ValueMap<'c, Typed>,
    result_type: Id,
) -> Result<Summary<'c>> {
    let flow = control::Flow::new(&mut emitter.out, blocks);
    let loops = loops::Loops::of(emitter, blocks);
    let (entry_casts, block_casts, summary) = Default::default();
    let marks = debug::Marks::of(emitter, blocks);
    let mut body = Body {
        emitter,
        code,
        pointees,
        result_type,
        values: parameters,
        flow,
        loops,
        entry_casts,
        block_casts,
        summary,
        marks,
    };
    body.values.reserve(pointees.visited);
    body.code.reserve(WORDS_PER_INSTRUCTION * pointees.visited);
    for (position, &block) in blocks.iter().enumerate() {
        body.code.push(Op::Label, &[body.flow.label(block)], &[]);
        body.marks.iter_mut().for_each(debug::Marks::begin_block);
        // Variables must be the first instructions of the first block.
        let analyses = body.emitter.analyses;
        let is_variable = |instruction: &Instruction<'c>| {
            instruction.opcode() == Opcode::Alloca
                && (instruction.operand(0).is_constant()
                    || passes::specialized_count(analyses, *instruction).is_some())
        };
        if position == 0 {
            block.instructions().filter(is_variable).try_for_each(|alloca| body.instruction(alloca))?;
            block
                .instructions()
                .filter(|other| !is_variable(other))
                .try_for_each(|other| body.instruction(other))?;
            body.entry_casts = std::mem::take(&mut body.block_casts);
        } else {
            block.instructions().try_for_each(|instruction| body.instruction(instruction))?;
            // Clearing takes as long as the table is large, so one large block must not leave it so.
            body.block_casts.clear();
            body.block_casts.shrink_to(CASTS_OF_A_BLOCK);
        }
    }
    body.flow.complete_phis(body.code);
    body.complete_loops()?;
    Ok(body.summary)
}

impl<'c> Body<'_, 'c> {
    fn instruction(&mut self, instruction: Instruction<'c>) -> Result<()> {
        use Opcode::*;
        if self.marks.is_some() {
            self.describe(instruction);
        }
        let (start, opcode) = (self.code.position(), instruction.opcode());
        self.emitter.note_origin(*instruction, start);
        let result = match opcode {
            Load => self.load(instruction),
            Store => self.store(instruction),
            Alloca => self.variable(instruction),
            GetElementPtr => self.access_chain(instruction),
            Call => self.call(instruction),
            ICmp => self.compare_integers(instruction),
            FCmp => self.compare_floats(instruction),
            Select => self.select(instruction),
            Phi => self.phi(instruction),
            Ret | Br | Switch | Unreachable => self.terminator(instruction),
            ExtractElement | InsertElement => self.lane(instruction),
            ExtractValue | InsertValue => self.member(instruction),
            ShuffleVector => self.shuffle(instruction),
            Freeze => self.freeze(instruction),
            opcode if opcode.is_int_binary() => self.integer_arithmetic(instruction, opcode),
            opcode if opcode.is_float_binary() || opcode == FNeg => {
                self.float_arithmetic(instruction, opcode)
            }
            opcode if opcode.is_cast() => self.cast(instruction, opcode),
            _ => Err(Diagnostic::internal("an instruction that is not legal has reached the emitter")),
        };
        let result = result.map_err(|fault| fault.at(place_of(instruction)))?;
        if result != NOTHING {
            // An instruction that needed no code has an older value's id, which is not its to decorate.
            if self.code.position() > start {
                self.decorate_result(result.id, instruction, opcode);
            }
            self.values.insert(*instruction, result);
        }
        Ok(())
    }

    fn freeze(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        let (ty, operand) = (self.emitter.ty(instruction.ty())?, self.operand(instruction.operand(0))?);
        Ok(self.push(module::grammar::preview::opcode::FREEZE, ty, &[operand]))
    }

    /// Appends an instruction that has a result.
    #[inline]
    fn push(&mut self, opcode: impl Into<module::Opcode>, ty: Id, operands: &[Operand]) -> Typed {
        let id = self.emitter.out.id();
        self.code.push(opcode, &[ty, id], operands);
        Typed { id, ty }
    }

    /// Appends `op` with the type and the operands of `instruction`, none of which is a pointer.
    fn push_like(&mut self, op: Op, instruction: Instruction<'c>) -> Result<Typed> {
        let (ty, first) = (self.emitter.ty(instruction.ty())?, self.value(instruction.operand(0))?.id);
        if instruction.operand_count() == 1 {
            return Ok(self.push(op, ty, &[IdRef(first)]));
        }
        let (second, id) = (self.value(instruction.operand(1))?.id, self.emitter.out.id());
        self.code.push_words(op, [ty, id, first, second]);
        Ok(Typed { id, ty })
    }

    #[inline]
    fn value(&mut self, value: Value<'c>) -> Result<Typed> {
        if let Some(&local) = self.values.get(&value) {
            return Ok(local);
        }
        if self.is_own_null(value) {
            let ty = self.emitter.ty(value.ty())?;
            return self.own_null(ty).map(|id| Typed { id, ty });
        }
        let constant = self.emitter.constant(value)?;
        if let Some(variable) = value.as_global().filter(|global| global.kind() == ValueKind::Variable) {
            self.summary.variables.push(variable);
            self.values.insert(value, constant);
        }
        Ok(constant)
    }

    /// A value in the type that it happens to have.
    #[inline]
    fn operand(&mut self, value: Value<'c>) -> Result<Operand> {
        Ok(IdRef(self.value(value)?.id))
    }

    /// A value in type `ty`, which can differ from its own only for a pointer or the bits of a small float.
    fn value_as(&mut self, value: Value<'c>, ty: Id) -> Result<Id> {
        let own = match self.values.get(&value) {
            Some(&local) => local,
            None if self.is_own_null(value) => return self.own_null(ty),
            None if matches!(value.kind(), ValueKind::Null | ValueKind::Undefined) => {
                return Ok(self.emitter.blank(value, ty));
            }
            None => self.value(value)?,
        };
        if own.ty == ty {
            return Ok(own.id);
        }
        let key = (own.id, ty);
        if let Some(&cast) = self.entry_casts.get(&key).or_else(|| self.block_casts.get(&key)) {
            return Ok(cast);
        }
        let cast = match value.ty().is_pointer() {
            true => self.retyped_pointer(own, value.ty().space(), ty)?,
            false => self.push(Op::Bitcast, ty, &[IdRef(own.id)]).id,
        };
        self.emitter.repeat_access_hints(own.id, cast);
        self.block_casts.insert(key, cast);
        Ok(cast)
    }

    fn is_own_null(&self, value: Value<'c>) -> bool {
        value.kind() == ValueKind::Null && passes::analysis::has_own_null(self.emitter.target, value.ty())
    }

    /// The pointer of type `ty` that has no bit set, which OpConstantNull need not be.
    fn own_null(&mut self, ty: Id) -> Result<Id> {
        let key = (self.emitter.constant(self.emitter.layout.size_type().zero())?.id, ty);
        if let Some(&cast) = self.entry_casts.get(&key).or_else(|| self.block_casts.get(&key)) {
            return Ok(cast);
        }
        let cast = self.push(Op::ConvertUToPtr, ty, &[IdRef(key.0)]).id;
        self.block_casts.insert(key, cast);
        Ok(cast)
    }

    /// `pointer` as a pointer to `pointee`.
    #[inline]
    fn pointer_id(&mut self, pointer: Value<'c>, pointee: Id) -> Result<Id> {
        match self.values.get(&pointer) {
            Some(own) if self.emitter.pointee_types.get(&own.ty) == Some(&pointee) => Ok(own.id),
            _ => self.cast_pointer(pointer, pointee),
        }
    }

    #[inline(never)]
    fn cast_pointer(&mut self, pointer: Value<'c>, pointee: Id) -> Result<Id> {
        let ty = self.emitter.pointer_type(pointer.ty().space(), pointee);
        let is_blank = matches!(pointer.kind(), ValueKind::Null | ValueKind::Undefined);
        match is_blank && self.emitter.target.has_quirk(Quirk::NoNullAddresses) {
            true => self.own_null(ty),
            false => self.value_as(pointer, ty),
        }
    }

    fn pointer_to(&mut self, pointer: Value<'c>, pointee: Id) -> Result<Operand> {
        self.pointer_id(pointer, pointee).map(IdRef)
    }

    /// The type for a result that is free to point to anything.
    fn inferred_type(&mut self, instruction: Instruction<'c>) -> Result<Id> {
        match instruction.ty() {
            ty if ty.is_pointer() => self.emitter.shaped_type(ty, &self.pointees.shape(*instruction)),
            ty => self.emitter.ty(ty),
        }
    }
}
