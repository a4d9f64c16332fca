//! Constants, with the caller's values for specialization constants.
//!
//! An OpSpecConstantOp is lifted like the instruction that it names and then folded, so each operation has one
//! meaning. What LLVM cannot hold as a constant is computed at the start of each function that uses it.

use builtins::friendly::SAMPLER_INITIALIZER;
use builtins::opencl::images::Sampler;
use builtins::space;
use ir::{Linkage, Type, Value};
use module::grammar::{self, OperandKind};
use module::spirv::{Op, SamplerAddressingMode, SamplerFilterMode};
use module::{Diagnostic, Id, Instruction, Opcode};
use rustc_hash::FxHashMap;

use super::variables::is_variable;
use crate::checks::{expect_length, expect_type, require, unsupported};
use crate::lifter::Lifter;
use crate::lifter::library::Effect;
use crate::specialization::spec_id;
use crate::words::number_from;
use crate::{Result, limits};

/// How large a constant is when written out as a tree.
#[derive(Clone, Copy)]
struct Extent {
    depth: u32,
    parts: u64,
}

const SCALAR: Extent = Extent { depth: 0, parts: 1 };

#[derive(Default)]
pub(crate) struct Constants<'a> {
    /// Of each constant with parts.
    extents: FxHashMap<Id, Extent>,
    pipe_storage_type: Option<Type<'a>>,
}

impl<'a> Lifter<'a> {
    pub(super) fn declare_constant(&mut self, instruction: Instruction<'a>, op: Op) -> Result<()> {
        use Op::*;
        let value = match op {
            ConstantTrue | SpecConstantTrue => self.boolean(instruction, true),
            ConstantFalse | SpecConstantFalse => self.boolean(instruction, false),
            Constant | SpecConstant => self.number(instruction)?,
            ConstantNull => self.null(instruction.result_type)?,
            Undef => self.types.sized(instruction.result_type)?.undef(),
            _ if instruction.opcode() == grammar::preview::opcode::POISON => {
                self.types.sized(instruction.result_type)?.poison()
            }
            SizeOf => self.size_of(instruction)?,
            ConstantFunctionPointerINTEL => {
                let (function, ty) = (
                    self.function(instruction.operands[0])?.value(),
                    self.types.get(instruction.result_type)?,
                );
                if ty.is_pointer() && ty != function.ty() { function.constant_cast(ty) } else { function }
            }
            ConstantPipeStorage => self.pipe_storage(instruction),
            ConstantSampler => {
                self.values.postpone(instruction.result);
                return Ok(());
            }
            ConstantComposite
            | SpecConstantComposite
            | ConstantCompositeReplicateEXT
            | SpecConstantCompositeReplicateEXT
            | SpecConstantOp => return self.compound(instruction),
            _ => return Err(unsupported(instruction)),
        };
        self.define(instruction, value)
    }

    fn specialized(&self, instruction: Instruction<'a>) -> Option<&'a [u8]> {
        self.settings.specializations.get(&spec_id(self.survey, instruction)?).map(Vec::as_slice)
    }

    fn boolean(&self, instruction: Instruction<'a>, default: bool) -> Value<'a> {
        let value =
            self.specialized(instruction).map_or(default, |bytes| bytes.iter().any(|&byte| byte != 0));
        self.context.int(1).uint(value.into())
    }

    fn number(&self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (ty, words) = (self.types.get(instruction.result_type)?, instruction.operands);
        require(!ty.is_vector() && (ty.is_int() || ty.is_float()), &[ty])?;
        if words.len() != ty.bits().div_ceil(32) as usize {
            return Err(Diagnostic::invalid(format!("{} words are no value of {ty}", words.len())));
        }
        Ok(match self.specialized(instruction) {
            Some(bytes) => number_from(ty, bytes),
            None => number_from(ty, words),
        })
    }

    fn null(&self, ty: Id) -> Result<Value<'a>> {
        let facts = self.types.facts(ty)?;
        if facts.has_null {
            Ok(facts.ty.zero())
        } else {
            Err(Diagnostic::invalid(format!("{} has no null", facts.ty)))
        }
    }

    /// With its padding, as `sizeof` counts: three lanes have the size of four.
    pub(crate) fn size_of(&self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let ty = self.types.get(instruction.result_type)?;
        require(ty.is_int(), &[ty])?;
        Ok(ty.uint(self.output.layout().size(self.types.pointee_of(instruction.operands[0])?)))
    }

    fn pipe_storage(&mut self, instruction: Instruction<'a>) -> Value<'a> {
        const NAME: &str = "spirv.ConstantPipeStorage";
        let int = self.context.int(32);
        let ty = *self
            .constants
            .pipe_storage_type
            .get_or_insert_with(|| self.context.named_structure(NAME, Some((&[int; 3], false))));
        let storage = self.output.add_variable("", ty, space::GLOBAL);
        let fields: Vec<_> = instruction.operands.iter().map(|&field| self.build.i32(field)).collect();
        storage.set_initializer(ty.composite(&fields));
        // Only a name can say which storage of another module is the same.
        match self.survey.symbol(instruction.result) {
            Some(name) if storage.claim_name(&name) => storage.set_linkage(Linkage::LinkOnceOdr),
            _ => storage.set_linkage(Linkage::Internal),
        }
        self.describer().describe_variable(instruction.result, storage);
        *storage
    }

    pub(crate) fn sampler(&mut self, constant: Instruction<'a>) -> Result<Value<'a>> {
        let operands = constant.operands;
        let (addressing, filter) = SamplerAddressingMode::from_u32(operands[0])
            .zip(SamplerFilterMode::from_u32(operands[2]))
            .ok_or_else(|| unsupported(constant))?;
        let flags = self.build.i32(Sampler { addressing, is_normalized: operands[1] != 0, filter }.flags());
        self.call_unmangled(
            SAMPLER_INITIALIZER,
            self.types.sized(constant.result_type)?,
            &[flags],
            Effect::None,
        )
    }

    /// A constant that is made of others.
    fn compound(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let ty = self.types.sized(instruction.result_type)?;
        let parts = self.parts(instruction, ty)?;
        let mut extent = SCALAR;
        let mut is_late = self.types.is_cooperative(instruction.result_type);
        for &part in &parts {
            let inner = self.constants.extents.get(&part).copied().unwrap_or(SCALAR);
            extent = Extent { depth: extent.depth.max(inner.depth + 1), parts: extent.parts + inner.parts };
            is_late |= self.values.is_late(part);
            if !self.values.is_late(part) {
                self.value(part)?;
            }
        }
        limits::CONSTANT_DEPTH.check(extent.depth.into())?;
        limits::CONSTANT_PARTS.check(extent.parts)?;
        let value = match is_late {
            true => None,
            false if instruction.opcode() == Op::SpecConstantOp => self.fold(instruction)?,
            false => Some(self.composite(ty, &parts)?),
        };
        match value {
            Some(value) => self.define(instruction, value)?,
            None => {
                limits::COMPUTED_DEPTH.check(extent.depth.into())?;
                self.values.postpone(instruction.result);
            }
        }
        // A chain of folded operations is only as large as its result.
        let is_flat = value.is_some_and(|value| value.operand_count() == 0);
        if is_flat && instruction.opcode() == Op::SpecConstantOp {
            extent = Extent { depth: 0, parts: self.types.facts(instruction.result_type)?.widest.max(1) };
        }
        self.constants.extents.insert(instruction.result, extent);
        Ok(())
    }

    /// The ids of the values that a compound constant is made of.
    fn parts(&self, instruction: Instruction<'a>, ty: Type<'a>) -> Result<Vec<Id>> {
        match instruction.op() {
            Some(Op::SpecConstantOp) => {
                let mut parts = Vec::new();
                self.survey.input.visit_operands(instruction, |kind: OperandKind, words| {
                    if grammar::is_id(kind) && !self.types.has(words[0]) {
                        parts.push(words[0]);
                    }
                })?;
                Ok(parts)
            }
            Some(Op::ConstantComposite | Op::SpecConstantComposite) => {
                Ok(self.survey.members(instruction).into())
            }
            _ => self.replicated(instruction, ty),
        }
    }

    fn composite(&mut self, ty: Type<'a>, parts: &[Id]) -> Result<Value<'a>> {
        expect_length(ty, parts.len())?;
        let mut members = Vec::with_capacity(parts.len());
        for (index, &part) in (0..).zip(parts) {
            members.push(self.constant_as(part, ty.member(index), "a member")?);
        }
        Ok(ty.composite(&members))
    }

    /// The constant `id`, cast if it is a pointer into another address space.
    pub(super) fn constant_as(&mut self, id: Id, ty: Type<'a>, what: &str) -> Result<Value<'a>> {
        let value = self.value(id)?;
        if value.ty() != ty && value.ty().is_pointer() && ty.is_pointer() {
            return Ok(value.constant_cast(ty));
        }
        expect_type(what, value, ty).map(|()| value)
    }

    fn fold(&mut self, instruction: Instruction<'a>) -> Result<Option<Value<'a>>> {
        let operation = operation(instruction)?;
        if operation.opcode() == Op::CompositeInsert {
            // Folding this spells out every member on the way.
            let widest = self.types.facts(instruction.result_type)?.widest;
            self.survey.budget.spend(widest.saturating_mul(operation.operands.len() as u64) / 16)?;
        }
        let result = self.constant_operation(operation)?;
        let scratch = self.build.llvm().block();
        let folded = scratch.fold(result);
        scratch.instructions().for_each(|step| self.output.erase(step));
        Ok(folded)
    }

    fn constant_operation(&mut self, operation: Instruction<'a>) -> Result<Value<'a>> {
        let result = self.compute(operation)?.ok_or_else(|| {
            Diagnostic::invalid(format!("Op{} cannot be a constant operation", operation.form.name))
        })?;
        expect_type("the result", result, self.types.get(operation.result_type)?).map(|()| result)
    }

    /// Builds a postponed constant, or the copy of a built-in variable.
    pub(crate) fn compute_in_function(&mut self, definition: Instruction<'a>) -> Result<Value<'a>> {
        self.survey.budget.spend(definition.operands.len() as u64)?;
        self.at(definition, |lifter| match definition.op() {
            _ if is_variable(definition) => lifter.copy_built_in(definition),
            Some(Op::SpecConstantOp) => lifter.constant_operation(operation(definition)?),
            _ if lifter.types.is_cooperative(definition.result_type) => {
                let form = Opcode::from(Op::CompositeConstruct).form().unwrap_or(definition.form);
                lifter.friendly_call(Instruction { form, ..definition })
            }
            _ => {
                let ty = lifter.types.get(definition.result_type)?;
                let members = lifter.values_of(&lifter.parts(definition, ty)?)?;
                lifter.build.compose(ty, &members)
            }
        })
    }
}

/// The instruction that an OpSpecConstantOp names.
fn operation(constant: Instruction<'_>) -> Result<Instruction<'_>> {
    let form = Opcode(constant.operands[0] as u16).form().ok_or_else(|| unsupported(constant))?;
    Ok(Instruction { form, operands: &constant.operands[1..], ..constant })
}
