//! Calls of the module's own functions, and hints that are intrinsics.

use builtins::space;
use ir::{Function, Type, TypeKind, Value};
use module::spirv::{FunctionParameterAttribute, Op};
use module::{Diagnostic, Id, Instruction};

use crate::build::{has_members, require};
use crate::lifter::expect_type;
use crate::{Lifter, Result};

/// Producers put an intrinsic that SPIR-V lacks into a function such as `spirv.llvm_bswap_i32`.
const EMULATION_PREFIX: &str = "spirv.llvm_";

/// The emulated intrinsics that are put back. None has an argument that must be a constant, but for `memset`.
const RESTORED: [&str; 19] = [
    "memset",
    "bswap",
    "bitreverse",
    "fshl",
    "fshr",
    "ctpop",
    "vector.reduce",
    "uadd.sat",
    "usub.sat",
    "sadd.sat",
    "ssub.sat",
    "uadd.with.overflow",
    "usub.with.overflow",
    "umul.with.overflow",
    "sadd.with.overflow",
    "ssub.with.overflow",
    "smul.with.overflow",
    "scmp",
    "ucmp",
];

impl<'a> Lifter<'a> {
    pub(super) fn function_call(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let (id, callee) = (instruction.operands[0], self.function(instruction.operands[0])?);
        let mut arguments = self.values(&instruction.operands[1..])?;
        let parameters = callee.signature().parameters();
        if arguments.len() != parameters.len() {
            let cause = format!("the function takes {} arguments, not {}", parameters.len(), arguments.len());
            return Err(Diagnostic::invalid(cause));
        }
        for (&argument, ty) in arguments.iter().zip(parameters) {
            expect_type("an argument", argument, ty)?;
        }
        if let Some(intrinsic) = self.emulated_intrinsic(id, callee, &arguments) {
            return self.copy_members(*self.builder.call(intrinsic, &arguments), callee.signature().result());
        }
        let declared = self.survey.outline(id).map_or(&[][..], |outline| &outline.parameters);
        for ((argument, &id), parameter) in arguments.iter_mut().zip(&instruction.operands[1..]).zip(declared)
        {
            let is_copied = self.survey.has_attribute(parameter.result, FunctionParameterAttribute::ByVal);
            if is_copied && argument.ty() == self.context.pointer(space::PRIVATE) {
                *argument = self.by_value(id, parameter.result)?;
            }
        }
        let call = self.builder.call(callee, &arguments);
        call.repeat_callee_attributes();
        Ok(*call)
    }

    /// Notes the intrinsic that the function `id` stands for, if its name says so.
    pub(crate) fn note_emulation(&mut self, id: Id) {
        let names = [self.survey.linkage(id).map(|linkage| linkage.0), self.survey.name(id)];
        let name = names.iter().flatten().find_map(|name| name.strip_prefix(EMULATION_PREFIX));
        let name = name.map(|name| name.trim_end_matches(".volatile").replace('_', "."));
        let family =
            name.and_then(|name| RESTORED.iter().any(|family| name.starts_with(family)).then_some(name));
        self.emulations.extend(family.map(|name| (id, format!("llvm.{name}"))));
    }

    fn emulated_intrinsic(
        &self,
        id: Id,
        callee: Function<'a>,
        arguments: &[Value<'a>],
    ) -> Option<Function<'a>> {
        let name = self.emulations.get(&id)?;
        if name.starts_with("llvm.memset") && arguments.last()?.as_uint().is_none() {
            return None;
        }
        // An intrinsic's struct has no name.
        let result = callee.signature().result();
        let is_pair = result.kind() == TypeKind::Struct && has_members(result);
        let result = if is_pair { self.context.structure(&result.parts(), false) } else { result };
        self.output.matching_intrinsic(name, result.function(&callee.signature().parameters(), false))
    }

    /// What a call for `instruction` returns: a type with a size, or void.
    pub(crate) fn result_type(&self, instruction: Instruction<'a>) -> Result<Type<'a>> {
        match instruction.form.has_type && !self.ty(instruction.result_type)?.is_void() {
            true => self.sized(instruction.result_type),
            false => Ok(self.context.void()),
        }
    }

    pub(super) fn hint(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Value<'a>> {
        if op == Op::AssumeTrueKHR {
            let [condition] = self.operands(instruction)?;
            expect_type("the condition", condition, self.context.int(1))?;
            return Ok(self.builder.intrinsic("assume", &[], &[condition]));
        }
        let [value, expected] = self.operands(instruction)?;
        let ty = value.ty();
        require(ty.is_int() && expected.ty() == ty, &[ty, expected.ty()])?;
        // Only scalars steer branches, and LLVM's code generators know the intrinsic for no others.
        Ok(if ty.is_vector() { value } else { self.builder.intrinsic("expect", &[ty], &[value, expected]) })
    }
}
