//! The decorations of an instruction's result that become metadata or annotations.

use builtins::hints::DECORATIONS;
use builtins::hints::spellings::is_about_accesses;
use ir::{Opcode, TypeKind, Value};
use module::spirv::{Decoration, Op, OpenclStd100Op};
use module::{Diagnostic, Id, Instruction};

use super::numeric_conversion;
use crate::Result;
use crate::lifter::Lifter;
use crate::metadata::is_always_kept;

impl<'a> Lifter<'a> {
    /// Returns what the uses of `value` take in its place. `is_new` is whether it is the instruction just built.
    pub(crate) fn decorate_local(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
        mut value: Value<'a>,
        is_new: bool,
    ) -> Result<Value<'a>> {
        let (id, decorations) = (instruction.result, self.survey.decorations(instruction.result));
        let is_rounded = self.settings.targets_opencl() && self.survey.has(id, Decoration::FPRoundingMode);
        if is_rounded && numeric_conversion(op).is_none() {
            if !self.is_rounded_for_opencl(instruction) {
                return Err(Diagnostic::unsupported("OpenCL C can only round a conversion")
                    .with_help("--spirv-target-env=SPV-IR keeps the rounding mode as metadata"));
            }
            value.set_metadata(
                DECORATIONS,
                self.describer().decoration_list(id, |applied| applied.is(Decoration::FPRoundingMode))?,
            );
        }
        if is_new || matches!(op, Op::Variable | Op::UntypedVariableKHR) {
            self.keep_decorations(id, value)?;
        } else if matches!(op, Op::Bitcast | Op::CopyObject) && value.ty().is_pointer() {
            // This changes nothing, so it has no instruction unless it says more than its operand.
            let inherited = self.survey.decorations(instruction.operands[0]);
            self.survey.budget.spend((decorations.len() * inherited.len()) as u64 / 16)?;
            if decorations.iter().all(|applied| inherited.contains(applied)) {
                return Ok(value);
            }
            if decorations.iter().any(is_always_kept) {
                value = *self.build.llvm().same_address(value);
                self.keep_decorations(id, value)?;
            }
        }
        self.annotate_local(id, op, value)
    }

    /// Whether this is a division or a square root with a rounding mode, for a target that would ignore metadata. It
    /// stays a `__spirv_` call there, so that a consumer which cannot round it fails to link.
    pub(crate) fn is_rounded_for_opencl(&self, instruction: Instruction<'a>) -> bool {
        let is_root =
            instruction.opcode() == Op::ExtInst && instruction.operands[1] == OpenclStd100Op::sqrt as u32;
        (is_root || instruction.opcode() == Op::FDiv)
            && self.settings.targets_opencl()
            && self.survey.has(instruction.result, Decoration::FPRoundingMode)
    }

    fn keep_decorations(&mut self, id: Id, built: Value<'a>) -> Result<()> {
        self.scopes.attach_decorated(id, built);
        self.describer().keep_decorations(id, built)
    }

    /// Returns what the uses of `value` take in its place.
    fn annotate_local(&mut self, id: Id, op: Op, value: Value<'a>) -> Result<Value<'a>> {
        let decorations = self.survey.decorations(id);
        // A producer may decorate a variable where it is cast to a generic pointer.
        let is_cast_variable = op == Op::PtrCastToGeneric
            && value.operation() == Some(Opcode::AddrSpaceCast)
            && value.operand(0).operation() == Some(Opcode::Alloca)
            && !decorations.iter().any(|applied| is_about_accesses(applied.kind));
        match op {
            _ if is_cast_variable || matches!(op, Op::Variable | Op::UntypedVariableKHR) => {
                self.annotations.on_variable(self.build.llvm(), value, decorations);
                Ok(value)
            }
            // Nothing may stand between phis.
            _ if op == Op::Phi || !value.ty().is_pointer() => Ok(value),
            _ => self.annotations.on_pointer(self.build.llvm(), value, decorations),
        }
    }

    /// For an access chain that ends at a struct's member, adds that member's annotations.
    #[inline]
    pub(crate) fn annotate_member(
        &mut self,
        instruction: Instruction<'a>,
        value: Value<'a>,
    ) -> Result<Value<'a>> {
        let survey = self.survey;
        if !survey.has_member_decorations() || !value.ty().is_pointer() {
            return Ok(value);
        }
        match self.chain_end(instruction) {
            Some((_, Some((structure, member)))) => self.annotations.on_pointer(
                self.build.llvm(),
                value,
                survey.member_decorations(structure, member),
            ),
            _ => Ok(value),
        }
    }

    /// LLVM can annotate integers and pointers. Anything else stays a call.
    pub(crate) fn fpga_register(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let value = self.value(instruction.operands[0])?;
        match value.ty().kind() {
            TypeKind::Pointer | TypeKind::Int => {
                Ok(self.annotations.as_fpga_register(self.build.llvm(), value))
            }
            _ => self.friendly_call(instruction),
        }
    }
}
