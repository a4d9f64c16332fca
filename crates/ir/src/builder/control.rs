//! Branches, loops and calls.

use llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::{Block, Function, Instruction, Opcode, Type, TypeKind, Value, shim};

impl<'c> Builder<'c> {
    pub fn ret(&self, value: Option<Value<'c>>) -> Instruction<'c> {
        self.instruction(match value {
            Some(value) => llvm!(LLVMBuildRet(self.raw, value.raw())),
            None => llvm!(LLVMBuildRetVoid(self.raw)),
        })
    }

    pub fn unreachable(&self) -> Instruction<'c> {
        self.instruction(llvm!(LLVMBuildUnreachable(self.raw)))
    }

    pub fn branch(&self, target: Block<'c>) -> Instruction<'c> {
        self.instruction(llvm!(LLVMBuildBr(self.raw, target.raw())))
    }

    pub fn branch_if(&self, condition: Value<'c>, yes: Block<'c>, no: Block<'c>) -> Instruction<'c> {
        self.instruction(llvm!(LLVMBuildCondBr(self.raw, condition.raw(), yes.raw(), no.raw())))
    }

    pub fn switch(
        &self,
        selector: Value<'c>,
        default: Block<'c>,
        cases: &[(Value<'c>, Block<'c>)],
    ) -> Instruction<'c> {
        let switch = self.instruction(llvm!(LLVMBuildSwitch(
            self.raw,
            selector.raw(),
            default.raw(),
            cases.len() as u32
        )));
        for (value, target) in cases {
            assert!(value.ty() == selector.ty() && value.ty().is_int() && value.words().is_some());
            llvm!(LLVMAddCase(switch.raw(), value.raw(), target.raw()));
        }
        switch
    }

    /// A `phi` without entries.
    pub fn phi(&self, ty: Type<'c>) -> Instruction<'c> {
        self.instruction(llvm!(LLVMBuildPhi(self.raw, ty.raw(), UNNAMED)))
    }

    /// A direct call, with the callee's calling convention.
    pub fn call(&self, callee: Function<'c>, arguments: &[Value<'c>]) -> Instruction<'c> {
        let call = self.call_pointer(callee.signature(), callee.value(), arguments);
        llvm!(LLVMSetInstructionCallConv(call.raw(), LLVMGetFunctionCallConv(callee.raw())));
        call
    }

    pub fn call_pointer(
        &self,
        signature: Type<'c>,
        callee: Value<'c>,
        arguments: &[Value<'c>],
    ) -> Instruction<'c> {
        assert_eq!(signature.kind(), TypeKind::Function);
        let parameters = signature.parameters();
        let fixed = if signature.is_variadic() { parameters.len() } else { arguments.len() };
        assert!(
            arguments.iter().take(fixed).map(|argument| argument.ty()).eq(parameters),
            "arguments for {signature}"
        );
        let (list, count) = (Value::raw_list(arguments), arguments.len() as u32);
        self.instruction(llvm!(LLVMBuildCall2(self.raw, signature.raw(), callee.raw(), list, count, UNNAMED)))
    }

    /// Calls `llvm.<name>` at the types that it is overloaded on.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>]) -> Value<'c> {
        let callee = self.module.intrinsic(&format!("llvm.{name}"), overloads);
        *self.call(callee, &crate::versions::native_arguments(callee, arguments))
    }

    /// Cuts a block in two, and returns the part that starts with `first`. The builder is left at the end of the
    /// other, which needs a new terminator. Either part may be the old [`Block`].
    pub fn split_before(&self, first: Instruction<'c>) -> Block<'c> {
        self.position_before(first);
        if first.block() == first.function().entry() {
            // An alloca that left the entry block would stop being a plain variable.
            let moved = std::iter::successors(first.next(), |later| later.next());
            let is_variable =
                |later: &Instruction<'c>| later.opcode() == Opcode::Alloca && later.operand(0).is_constant();
            for alloca in moved.filter(is_variable).collect::<Vec<_>>() {
                llvm!(shim::SpvMoveBefore(alloca.raw(), first.raw()));
            }
        }
        let head = Block::new(llvm!(shim::SpvSplitBefore(first.raw())));
        self.module.erase(head.terminator());
        self.position_at_end(head);
        first.block()
    }

    /// Builds `if (condition) yes() else no()` before `before`, and stays there. Returns what the taken arm
    /// gave, if both give a value. Each arm is handed its last instruction, to nest further control flow.
    pub fn choose(
        &self,
        before: Instruction<'c>,
        condition: Value<'c>,
        yes: impl FnOnce(Instruction<'c>) -> Option<Value<'c>>,
        no: impl FnOnce(Instruction<'c>) -> Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let join = self.split_before(before);
        let arms = ["then", "else"].map(|name| self.block_before(join, name));
        self.branch_if(condition, arms[0], arms[1]);
        let ends = arms.map(|arm| {
            self.position_at_end(arm);
            self.branch(join)
        });
        self.position_before(ends[0]);
        let first = yes(ends[0]);
        self.position_before(ends[1]);
        let second = no(ends[1]);
        self.position_before(before);
        first.zip(second).map(|(first, second)| {
            let phi = self.phi(first.ty());
            phi.add_incoming(first, ends[0].block());
            phi.add_incoming(second, ends[1].block());
            *phi
        })
    }

    /// Builds a `do … while` loop before `before`, and stays there. `body` is given the current state and
    /// returns the next one, and whether to go round again. Returns the last state.
    pub fn repeat_while<const N: usize>(
        &self,
        before: Instruction<'c>,
        initial: [Value<'c>; N],
        body: impl FnOnce([Value<'c>; N]) -> ([Value<'c>; N], Value<'c>),
    ) -> [Value<'c>; N] {
        let exit = self.split_before(before);
        let (entry, head) = (self.block(), self.block_before(exit, "loop"));
        self.branch(head);
        self.position_at_end(head);
        let phis = initial.map(|value| self.phi(value.ty()));
        let (next, again) = body(phis.map(|phi| *phi));
        for ((phi, first), later) in phis.into_iter().zip(initial).zip(next) {
            phi.add_incoming(first, entry);
            phi.add_incoming(later, self.block());
        }
        self.branch_if(again, phis[0].block(), exit);
        self.position_before(before);
        next
    }

    pub fn block_before(&self, next: Block<'c>, name: &str) -> Block<'c> {
        Block::new(llvm!(LLVMInsertBasicBlockInContext(
            self.module.context.raw,
            next.raw(),
            shim::c_string(name).as_ptr()
        )))
    }
}
