//! What a load, a store or a copy must assume of its pointer, beyond its own memory operands.
//!
//! SPIR-V says Volatile, CPacked and Alignment of a variable, a parameter or a struct, but LLVM IR and C say them of
//! each access. `marks` finds the pointers that these decorations are about, and `flow` all that may come from those.
//! Both may find too many, which only costs speed.

mod flow;
mod marks;
mod shapes;

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::spirv::{MemoryAccess, Op};
use crate::{Id, Instruction, Module};
use flow::Flow;
use marks::Decorations;
use shapes::Shapes;

/// The pointers of a module that need more care than their types say.
#[derive(Default)]
pub struct Accesses {
    volatile: FxHashSet<Id>,
    unaligned: FxHashSet<Id>,
}

impl Accesses {
    pub fn of(module: &Module) -> Self {
        let decorations = Decorations::of(module);
        let (shapes, flow) = (LazyCell::new(|| Shapes::of(module)), LazyCell::new(|| Flow::of(module)));
        let mut accesses = Self::default();
        if decorations.has_volatile() {
            let marked = decorations.volatile(&shapes);
            accesses.volatile = flow.reach(marked.pointers);
            // That does not make the other members of what they point to volatile.
            accesses.volatile.extend(marked.whole_accesses);
        }
        if decorations.has_alignments() {
            let pointers = decorations.unaligned(&shapes);
            if !pointers.is_empty() && module.instructions().any(assumes_alignment) {
                accesses.unaligned = flow.reach(pointers);
            }
        }
        accesses
    }

    /// Whether every access through `pointer` is volatile.
    #[inline]
    pub fn is_volatile(&self, pointer: Id) -> bool {
        self.volatile.contains(&pointer)
    }

    /// Whether an access that states no alignment cannot count on that of its type.
    #[inline]
    pub fn may_be_unaligned(&self, pointer: Id) -> bool {
        self.unaligned.contains(&pointer)
    }
}

fn assumes_alignment(instruction: Instruction<'_>) -> bool {
    let is_stated = |mask: &u32| mask & MemoryAccess::ALIGNED.bits() != 0;
    match instruction.op() {
        Some(Op::Load) => !instruction.operands.get(1).is_some_and(is_stated),
        Some(Op::Store) => !instruction.operands.get(2).is_some_and(is_stated),
        // A call copies what it passes by value, and a function of a library may store a second result.
        Some(Op::CopyMemory | Op::FunctionCall | Op::ExtInst) => true,
        _ => false,
    }
}

/// The instructions of `module`, with each OpSpecConstantOp as the one that it names.
fn operations(module: &Module) -> impl Iterator<Item = Instruction<'_>> {
    module.instructions().map(|instruction| match (instruction.op(), instruction.operands) {
        (Some(Op::SpecConstantOp), [opcode, operands @ ..]) => crate::Opcode(*opcode as u16)
            .form()
            .map_or(instruction, |form| Instruction { form, operands, ..instruction }),
        _ => instruction,
    })
}

/// The type that an untyped access chain starts from, its base, and the indices that go into a composite.
fn chain(instruction: Instruction<'_>) -> Option<(Option<Id>, Id, &[Id])> {
    use Op::*;
    match (instruction.op()?, instruction.operands) {
        (AccessChain | InBoundsAccessChain, [base, indices @ ..])
        | (PtrAccessChain | InBoundsPtrAccessChain, [base, _, indices @ ..]) => Some((None, *base, indices)),
        (UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR, [ty, base, indices @ ..])
        | (UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR, [ty, base, _, indices @ ..]) => {
            Some((Some(*ty), *base, indices))
        }
        _ => None,
    }
}
