//! What an instruction does with a pointer that it does not hand on.

use builtins::friendly::Friendly;
use builtins::opencl::math::pointer_operand;
use ir::{Instruction, Opcode, Ordering, Type};
use module::spirv::{Op, OpenclStd100Op as Std};
use module::table::{self, Class, Effect};

use super::{Analyses, Callee};

/// All but the last work alike in any address space that has the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    Atomic,
    Compare,
    /// A cast to another address space.
    Cast,
    /// A built-in that asks which address space a generic pointer is in.
    Query,
    /// The address itself goes somewhere else.
    Escape,
}

impl Access {
    pub(crate) fn touches_memory(self) -> bool {
        matches!(self, Self::Read | Self::Write | Self::Atomic)
    }
}

pub(crate) fn access_at<'c>(analyses: &Analyses<'c>, user: Instruction<'c>, position: u32) -> Access {
    match (user.opcode(), position) {
        (Opcode::Load, 0) | (Opcode::Store, 1) if user.ordering() != Ordering::NotAtomic => Access::Atomic,
        (Opcode::AtomicRmw | Opcode::CmpXchg, 0) => Access::Atomic,
        (Opcode::Load, 0) => Access::Read,
        (Opcode::Store, 1) => Access::Write,
        (Opcode::ICmp, _) => Access::Compare,
        (Opcode::AddrSpaceCast, _) => Access::Cast,
        _ => match (analyses.callees.called_by(user), position) {
            (Some(Callee::Intrinsic("memcpy", _)), 0) => Access::Write,
            (Some(Callee::Intrinsic("memcpy", _)), 1) => Access::Read,
            (Some(Callee::Friendly(meaning, _)), _) => of_builtin(meaning, position),
            _ => Access::Escape,
        },
    }
}

fn of_builtin(meaning: Friendly, position: u32) -> Access {
    match meaning {
        Friendly::Extended(Std::printf | Std::prefetch) => Access::Escape,
        Friendly::Extended(instruction) if table::extended(instruction).effect == Effect::Reads => {
            Access::Read
        }
        Friendly::Extended(instruction) if pointer_operand(instruction).is_some() => Access::Write,
        Friendly::Core { form, .. } => match (form.opcode.op(), position) {
            (_, 0) if form.row.class == Class::Atomic => Access::Atomic,
            (Some(Op::GenericCastToPtrExplicit | Op::GenericPtrMemSemantics), 0) => Access::Query,
            (Some(Op::GroupWaitEvents), 2) => Access::Write,
            _ => Access::Escape,
        },
        _ => Access::Escape,
    }
}

pub(crate) fn accessed_type(access: Instruction<'_>) -> Type<'_> {
    match access.opcode() {
        Opcode::Load => access.ty(),
        Opcode::Store => access.operand(0).ty(),
        // `atomicrmw` and `cmpxchg` have their address first.
        _ => access.operand(1).ty(),
    }
}
