//! Code at the start of a function, functions that only call another, and blocks that nothing reaches.

use ir::{Function, Instruction, Opcode, Slot, Type, Value};
use rustc_hash::FxHashSet;

use crate::session::Session;

impl<'c> Session<'c> {
    pub(crate) fn position_at_start(&self, function: Function<'c>) {
        self.position_before(function.entry().instructions().next().expect("a terminator"));
    }

    /// Goes on after the variables that `function` opens with, and returns the instruction that follows.
    pub(crate) fn position_after_variables(&self, function: Function<'c>) -> Instruction<'c> {
        let mut instructions = function.entry().instructions();
        let first = instructions.find(|next| next.opcode() != Opcode::Alloca).expect("a terminator");
        self.position_before(first);
        first
    }

    /// A call that repeats the callee's `byval` attributes, as LLVM demands.
    pub(crate) fn call_passing_by_value(
        &self,
        callee: Function<'c>,
        arguments: &[Value<'c>],
    ) -> Instruction<'c> {
        let call = self.call(callee, arguments);
        for slot in (0..arguments.len() as u32).map(Slot::Parameter) {
            if let Some(copied) = callee.attribute(slot, "byval") {
                call.set_attribute(slot, "byval", copied);
            }
        }
        call
    }

    /// Calls `callee`, and returns whatever that does.
    pub(crate) fn return_call(&self, callee: Function<'c>, arguments: &[Value<'c>]) {
        let result = *self.call_passing_by_value(callee, arguments);
        self.ret((!result.ty().is_void()).then_some(result));
    }

    /// Gives `wrapper` a body that calls `callee`, which has the same signature.
    pub(crate) fn forward(&self, wrapper: Function<'c>, callee: Function<'c>) {
        self.position_at_end(wrapper.add_block("entry"));
        self.return_call(callee, &wrapper.parameters().collect::<Vec<_>>());
    }

    /// Ends the block, and the work-item.
    pub(crate) fn trap(&self) {
        self.intrinsic("trap", &[], &[]);
        self.unreachable();
    }

    /// Traps before `next` unless `condition` holds, and stays there.
    pub(crate) fn trap_unless(&self, next: Instruction<'c>, condition: Value<'c>) {
        let (rest, failed) = (self.split_before(next), next.function().add_block("failed"));
        self.branch_if(condition, rest, failed);
        self.position_at_end(failed);
        self.trap();
        self.position_before(next);
    }

    /// Moves the body of `old` to a new function that has `more` parameters after its own, and no name yet.
    pub(crate) fn with_more_parameters(&self, old: Function<'c>, more: &[Type<'c>]) -> Function<'c> {
        let parameters = [&old.signature().parameters()[..], more].concat();
        let new = old.sibling(old.signature().result().function(&parameters, false));
        new.take_body(old);
        for (before, after) in old.parameters().zip(new.parameters()) {
            after.set_name(&before.name());
            before.replace_uses(after);
        }
        // `musttail` wants the signatures of caller and callee to agree.
        new.instructions()
            .filter(|step| step.opcode() == Opcode::Call)
            .for_each(Instruction::clear_tail_call);
        new
    }

    pub(crate) fn remove_unreachable_blocks(&self, function: Function<'c>) {
        let count = function.blocks().count();
        let reachable = if count > 1 { function.reverse_post_order() } else { return };
        if reachable.len() < count {
            let live: FxHashSet<_> = reachable.iter().copied().collect();
            reachable
                .iter()
                .flat_map(|block| block.phis())
                .for_each(|phi| phi.remove_incoming(|from| !live.contains(&from)));
            let dead: Vec<_> = function.blocks().filter(|block| !live.contains(block)).collect();
            // Nothing can jump to the address of such a block, so it need only differ from null.
            for address in
                dead.iter().flat_map(|block| block.value().users()).filter(|user| user.is_constant())
            {
                address.replace_uses(self.size(1).constant_cast(address.ty()));
            }
            self.module.erase_blocks(&dead);
        }
    }
}
