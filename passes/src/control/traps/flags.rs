//! The flags in local memory by which a work-item tells its work-group that it has trapped.
//!
//! Rounds take turns between two flags, since a fast work-item may trap in the next round while a slow one still
//! reads the flag of this one.

use builtins::space::LOCAL;
use ir::{Function, Instruction, Linkage, Value};
use module::spirv::{MemorySemantics, Op, Scope};

use super::meetings::plain_barrier;
use crate::session::Session;

const FLAG_BYTES: u32 = 4;

pub(super) struct Flags<'a, 'c> {
    session: &'a Session<'c>,
    pair: Value<'c>,
    /// The private variable that says whose turn it is.
    round: Value<'c>,
}

impl<'a, 'c> Flags<'a, 'c> {
    /// Clears the flags before `start`. A barrier must follow before one is raised.
    pub(super) fn new(session: &'a Session<'c>, kernel: Function<'c>, start: Instruction<'c>) -> Self {
        let word = session.int(32);
        let pair = session.module.add_variable("spirv.trapped", word.array(2), LOCAL);
        pair.set_initializer(word.array(2).undef());
        pair.set_linkage(Linkage::Internal);
        pair.set_alignment(FLAG_BYTES);
        let flags = Self { session, pair: *pair, round: session.variable(kernel, word, FLAG_BYTES) };
        session.position_before(start);
        for address in [flags.round, *pair, flags.of_round(session.i32(1))] {
            session.store(word.zero(), address, FLAG_BYTES);
        }
        flags
    }

    fn of_round(&self, round: Value<'c>) -> Value<'c> {
        self.session.gep(self.session.int(32), self.pair, &[round], true)
    }

    fn load(&self, address: Value<'c>) -> Value<'c> {
        *self.session.load(self.session.int(32), address, FLAG_BYTES)
    }

    pub(super) fn raise(&self) {
        self.session.store(self.session.i32(1), self.of_round(self.load(self.round)), FLAG_BYTES);
    }

    /// Builds a barrier that orders the flags, and stands in for the plain ones among `meetings`.
    pub(super) fn wait(&self, meetings: &[Instruction<'c>]) {
        let session = self.session;
        let (mut scope, mut memories) = (Scope::Workgroup, MemorySemantics::WORKGROUP_MEMORY.bits());
        for &meeting in meetings {
            if let Some((own_scope, semantics)) = plain_barrier(session, meeting) {
                // Wider scopes have lower numbers, and the bits of the orders are below those of the memories.
                scope = scope.min(own_scope);
                memories |= semantics & !(MemorySemantics::UNIFORM_MEMORY.bits() - 1);
                session.module.erase(meeting);
            }
        }
        let semantics = memories | MemorySemantics::SEQUENTIALLY_CONSISTENT.bits();
        let operands = [Scope::Workgroup as u32, scope as u32, semantics].map(|operand| session.i32(operand));
        session.spirv(Op::ControlBarrier, session.context.void(), &operands);
    }

    /// Waits, begins the next round, and returns whether a work-item has trapped.
    pub(super) fn end_round(&self, meetings: &[Instruction<'c>]) -> Value<'c> {
        let session = self.session;
        self.wait(meetings);
        let ended = self.load(self.round);
        session.store(session.xor(ended, session.i32(1)), self.round, FLAG_BYTES);
        session.is_not_zero(self.load(self.of_round(ended)))
    }
}
