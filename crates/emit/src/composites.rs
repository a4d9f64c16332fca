//! Structs and constants with more members than one instruction holds, by SPV_INTEL_long_composites.

use module::spirv::Op;
use module::{Id, Operand, Section};

use crate::Emitter;

/// Each instruction that can be continued, the most members that it holds, and what continues it.
const CONTINUED: [(Op, usize, Op); 3] = [
    (Op::TypeStruct, 65_533, Op::TypeStructContinuedINTEL),
    (Op::ConstantComposite, 65_532, Op::ConstantCompositeContinuedINTEL),
    (Op::SpecConstantComposite, 65_532, Op::SpecConstantCompositeContinuedINTEL),
];
const MOST_IN_CONTINUATION: usize = 65_534;

impl Emitter<'_> {
    /// Declares a struct or a composite constant. `None` if one instruction does for it.
    pub(crate) fn continued(&mut self, op: Op, ty: Option<Id>, members: &[Operand]) -> Option<Id> {
        let &(_, most, continuation) = CONTINUED.iter().find(|row| row.0 == op && members.len() > row.1)?;
        let id = self.out.define(op, ty, &members[..most]);
        for more in members[most..].chunks(MOST_IN_CONTINUATION) {
            self.out.push(Section::Globals, continuation, more);
        }
        Some(id)
    }
}
