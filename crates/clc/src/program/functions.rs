//! One survey of each function: its signature, what it calls, and which addresses and atomics it uses.

use module::grammar::OPENCL_STD;
use module::grammar::preview::opcode;
use module::spirv::{FunctionControl, Op};
use module::table::{Class, Effect};
use module::{Diagnostic, Id, Instruction};

use super::{Linkage, Program};
use crate::instructions::block_operands;
use crate::types::{Kind, Ty};
use crate::{Result, ensure};

pub struct Parameter {
    pub id: Id,
    pub ty: Ty,
    /// What the pointer points to, if C passes a copy of that instead.
    pub by_value: Option<Ty>,
}

pub struct Function {
    pub name: String,
    pub linkage: Linkage,
    pub control: FunctionControl,
    pub result: Ty,
    pub parameters: Vec<Parameter>,
    /// The offset of the first block, if there is one.
    pub body: Option<usize>,
    /// Each callee, with the offset of the call.
    pub calls: Vec<(Id, usize)>,
    /// The functions that it enqueues or asks about.
    pub blocks: Vec<Id>,
    /// The variables and computed constants that it needs. Ordering adds what those need in turn.
    pub uses: Vec<Id>,
    /// The kernel's variables whose addresses follow the parameters.
    pub passed: Vec<Id>,
    /// Whether it has a barrier or another step that all work-items of a group must take. Ordering adds its callees'.
    pub waits_for_others: bool,
}

fn is_collective(instruction: Instruction<'_>) -> bool {
    let row = instruction.form.row;
    row.effect == Effect::Meets || row.class == Class::Subgroup
}

impl<'m> Program<'m> {
    /// Takes the instructions up to the OpFunctionEnd from `rest`.
    pub(super) fn read_function(
        &mut self,
        start: Instruction<'m>,
        rest: &mut impl Iterator<Item = Instruction<'m>>,
    ) -> Result<()> {
        let mut function = Function {
            name: self.name(start.result, "f"),
            linkage: Linkage::Internal,
            control: FunctionControl::from_bits_truncate(start.operands[0]),
            result: self.types.get(start.result_type)?,
            parameters: Vec::new(),
            body: None,
            calls: Vec::new(),
            blocks: Vec::new(),
            uses: Vec::new(),
            passed: Vec::new(),
            waits_for_others: false,
        };
        loop {
            let instruction = rest.next().filter(|instruction| instruction.opcode() != Op::Function);
            let instruction =
                instruction.ok_or_else(|| Diagnostic::invalid("the function has no OpFunctionEnd"))?;
            if instruction.opcode() == Op::FunctionEnd {
                break;
            }
            self.survey(instruction, &mut function)
                .map_err(|fault| fault.at(self.module.place(instruction)))?;
        }
        let ty = self.module.definition(start.operands[1]).filter(|ty| ty.opcode() == Op::TypeFunction);
        let declared = ty.map_or(&[][..], |ty| ty.operands).iter().map(|&ty| self.types.get(ty).ok());
        let actual =
            [function.result].into_iter().chain(function.parameters.iter().map(|parameter| parameter.ty));
        ensure(declared.eq(actual.map(Some)), "the result and parameters do not match the function's type")?;
        self.functions.insert(start.result, function);
        Ok(())
    }

    fn survey(&mut self, instruction: Instruction<'m>, function: &mut Function) -> Result<()> {
        use Op::*;
        let op = instruction.op().unwrap_or(Nop);
        match op {
            FunctionParameter => {
                ensure(function.body.is_none(), "a parameter follows a block")?;
                let (id, ty) = (instruction.result, self.types.get(instruction.result_type)?);
                let pointer = ty.pointer().filter(|_| self.annotations.of(id).is_by_value);
                let by_value = pointer.map(|pointer| self.types.pointee(pointer));
                function.parameters.push(Parameter { id, ty, by_value });
                return Ok(());
            }
            Label => _ = function.body.get_or_insert(instruction.offset),
            Line | NoLine => return Ok(()),
            _ if self.is_debug_info(instruction) => return Ok(()),
            _ if instruction.opcode() == opcode::ABORT => {
                self.declare_abort_flag();
                function.passed = vec![self.abort_flag()];
            }
            FunctionCall => function.calls.push((instruction.operands[0], instruction.offset)),
            _ => function.blocks.extend(block_operands(instruction).map(|operands| operands[0])),
        }
        ensure(function.body.is_some(), "the instruction is outside a block")?;
        function.waits_for_others |= is_collective(instruction);
        self.has_narrow_atomics |= self.is_narrow_atomic(instruction);
        self.visit_ids(instruction, |id| {
            if self.constants.is_computed(id) {
                function.uses.push(id);
            }
        })
    }

    fn is_narrow_atomic(&self, instruction: Instruction<'_>) -> bool {
        let value = match instruction.op() {
            Some(Op::AtomicStore) => instruction.operands[3],
            _ if instruction.form.row.class == Class::Atomic => instruction.result,
            _ => return false,
        };
        let number = self.types.of_value(value).and_then(Ty::number);
        number.is_some_and(|number| number.kind != Kind::Bool && number.bits < 32)
    }

    /// Whether `instruction` is from an extended set that changes no result.
    pub fn is_debug_info(&self, instruction: Instruction<'_>) -> bool {
        matches!(instruction.op(), Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR))
            && self.module.extended_set(instruction.operands[0]).is_some_and(|set| {
                set != OPENCL_STD
                    && (set.starts_with("NonSemantic.")
                        || ["DebugInfo", "OpenCL.DebugInfo.100", "SPIRV.debug"].contains(&set))
            })
    }

    pub fn function(&self, id: Id) -> Result<&Function> {
        self.functions.get(&id).ok_or_else(|| Diagnostic::invalid(format!("%{id} is not a function")))
    }

    /// The instructions from the first label of `function` up to its end.
    pub fn body(&self, function: &Function) -> impl Iterator<Item = Instruction<'m>> + use<'m> {
        let instructions = self.module.instructions_from(function.body.unwrap_or(self.module.words().len()));
        instructions.take_while(|instruction| instruction.opcode() != Op::FunctionEnd)
    }
}
