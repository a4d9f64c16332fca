//! Variables, inside functions and outside.

use builtins::space;
use ir::{Global, Linkage, Type, TypeKind, Value};
use module::spirv::{Decoration, LinkageType, Op, StorageClass};
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::checks::{expect_type, require};
use crate::lifter::Lifter;
use crate::symbols::{llvm_linkage, name_external, name_internal};

/// The arrays that LLVM joins when it links modules.
const APPENDING: [&str; 4] = ["llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"];

pub(super) fn is_variable(instruction: Instruction<'_>) -> bool {
    matches!(instruction.op(), Some(Op::Variable | Op::UntypedVariableKHR))
}

pub(super) fn initializer(variable: Instruction<'_>) -> Option<Id> {
    variable.operands.get(if variable.opcode() == Op::Variable { 1 } else { 2 }).copied()
}

impl<'a> Lifter<'a> {
    pub(crate) fn local_variable(&mut self, variable: Instruction<'a>) -> Result<Value<'a>> {
        if variable.operands[0] != StorageClass::Function as u32 {
            return Err(Diagnostic::invalid(
                "a variable inside a function must have the storage class Function",
            ));
        }
        let ty = self.types.sized(self.types.contents(variable)?)?;
        let alloca = self.build.temporary(ty)?;
        if let Some(bytes) = self.values.stated_alignment(variable.result)? {
            alloca.set_alignment(bytes);
        }
        if let Some(initializer) = initializer(variable) {
            let value = self.value(initializer)?;
            expect_type("the initializer", value, ty)?;
            self.build.llvm().store(value, *alloca, alloca.alignment());
        }
        Ok(*alloca)
    }

    /// The OpConstantSampler that the variable `id` holds for good.
    pub(crate) fn constant_sampler(&self, id: Id) -> Option<Instruction<'a>> {
        let variable = self.survey.definition(id);
        let is_constant =
            is_variable(variable) && variable.operands[0] == StorageClass::UniformConstant as u32;
        let value = self.survey.definition(is_constant.then(|| initializer(variable))??);
        (value.opcode() == Op::ConstantSampler).then_some(value)
    }

    /// Leaves the initializer for later, since it may point to what follows.
    pub(super) fn declare_global(&mut self, variable: Instruction<'a>) -> Result<()> {
        let id = variable.result;
        if variable.operands[0] == StorageClass::Function as u32 {
            return Err(Diagnostic::invalid(
                "a variable outside functions cannot have the storage class Function",
            ));
        }
        let (ty, space) = (
            self.types.get(self.types.contents(variable)?)?,
            self.types.address_space(variable.operands[0])?,
        );
        require(ty.is_sized() || ty.is_opaque(), &[ty])?;
        if variable.operands[0] == StorageClass::Private as u32 && !self.may_be_shared(id) {
            return Err(Diagnostic::unsupported(
                "LLVM has no global variable of which each work-item has its own",
            ));
        }
        if self.is_read_by_call(id) || self.constant_sampler(id).is_some() {
            self.values.postpone(variable.result);
            return Ok(());
        }
        let global = match self.built_in_name(id) {
            Some(name) => self.imported_variable(&name, ty, space)?,
            None => self.named_variable(variable, ty, space)?,
        };
        self.define(variable, *global)
    }

    /// Whether the Private variable `id` is never written. Producers give that class to LLVM's own lists.
    fn may_be_shared(&self, id: Id) -> bool {
        self.survey.has(id, Decoration::Constant)
            || self.survey.symbol(id).is_some_and(|name| APPENDING.contains(&&*name))
    }

    fn imported_variable(&self, name: &str, ty: Type<'a>, space: u32) -> Result<Global<'a>> {
        let is_same = |other: &Global<'a>| {
            other.linkage() == Linkage::External && other.value_type() == ty && other.ty().space() == space
        };
        if let Some(earlier) = self.output.variable_named(name).filter(is_same) {
            return Ok(earlier);
        }
        let global = self.output.add_variable("", ty, space);
        name_external(global, name).map(|()| global)
    }

    fn named_variable(&self, variable: Instruction<'a>, ty: Type<'a>, space: u32) -> Result<Global<'a>> {
        let (linkage, has_initializer) =
            (self.survey.linkage(variable.result), initializer(variable).is_some());
        if let Some((name, LinkageType::Import)) = linkage.as_ref().filter(|_| !has_initializer) {
            return self.imported_variable(name, ty, space);
        }
        require(ty.is_sized(), &[ty])?;
        let global = self.output.add_variable("", ty, space);
        match (self.survey.symbol(variable.result), linkage) {
            (Some(name), _) if APPENDING.contains(&&*name) && ty.kind() == TypeKind::Array => {
                name_external(global, &name)?;
                global.set_linkage(Linkage::Appending);
            }
            (_, Some((name, kind))) => {
                name_external(global, &name)?;
                let is_common = kind == LinkageType::Export && !has_initializer && space != space::LOCAL;
                global.set_linkage(if is_common { Linkage::Common } else { llvm_linkage(kind, true) });
            }
            _ => name_internal(global, self.survey.name(variable.result)),
        }
        Ok(global)
    }

    pub(super) fn initialize_global(&mut self, variable: Instruction<'a>) -> Result<()> {
        let id = variable.result;
        let Some(global) = self.values.anywhere(id).and_then(Value::as_global) else { return Ok(()) };
        let (ty, space) = (global.value_type(), global.ty().space());
        let is_imported = self.built_in_name(id).is_some()
            || self.survey.linkage(id).is_some_and(|linkage| linkage.1 == LinkageType::Import);
        let value = match initializer(variable) {
            Some(value) => Some(self.constant_as(value, ty, "the initializer")?),
            None if is_imported => None,
            None if space == space::LOCAL || !self.types.facts(self.types.contents(variable)?)?.has_null => {
                Some(ty.undef())
            }
            None => Some(ty.zero()),
        };
        value.inspect(|&value| global.set_initializer(value));
        // Without an initializer the contents come from the host, so the zeros must not be folded into loads.
        let is_settled = is_imported || initializer(variable).is_some();
        let is_constant = self.survey.has(id, Decoration::Constant) || space == space::CONSTANT;
        if is_constant && is_settled && global.linkage() != Linkage::Appending {
            global.set_read_only(true);
            if ty.kind() == TypeKind::Array && ty.element() == self.context.int(8) {
                global.set_unnamed_address();
            }
        }
        if let Some(bytes) = self.values.stated_alignment(id)? {
            global.set_alignment(bytes);
        }
        self.annotations.note_global(id, global);
        self.describer().describe_variable(id, global);
        self.describer().keep_decorations(id, *global)
    }
}
