//! Finds the calls at which the work-items of a group wait for each other.

use builtins::friendly::Friendly;
use builtins::opencl::{Builtin, intel, memory};
use ir::Instruction;
use module::spirv::{Op, Scope};
use module::table::{self, Effect};

use crate::analysis::Callee;
use crate::session::Session;

/// The group whose work-items must all make this call: a barrier, or a function such as a reduction.
pub(super) fn scope_of<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<Scope> {
    match session.analyses.callees.called_by(call)? {
        Callee::Friendly(Friendly::Core { form, .. }, _) if form.row.effect == Effect::Meets => {
            Some(match call.arguments().first()?.as_uint() {
                Some(scope) if scope == Scope::Subgroup as u64 => Scope::Subgroup,
                Some(scope) if scope == Scope::Invocation as u64 => return None,
                _ => Scope::Workgroup,
            })
        }
        // Portable output keeps OpenCL C's names.
        Callee::OpenCl(builtin, _) => match builtin {
            Builtin::Memory(memory::Function::Barrier(scope))
            | Builtin::Direct { scope: Some(scope), .. } => Some(scope),
            Builtin::Group(group) if table::of(group.ops.signed).effect == Effect::Meets => Some(group.scope),
            Builtin::Memory(
                memory::Function::AsyncCopy
                | memory::Function::AsyncStridedCopy
                | memory::Function::WaitGroupEvents,
            )
            | Builtin::Intel(intel::Function::SplitBarrier(Op::ControlBarrierArriveINTEL, _)) => {
                Some(Scope::Workgroup)
            }
            _ => None,
        },
        _ => None,
    }
}

/// The memory scope and the semantics of a work-group's barrier whose operands are all constants.
pub(super) fn plain_barrier<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<(Scope, u32)> {
    let Callee::Friendly(Friendly::Core { form, .. }, _) = session.analyses.callees.called_by(call)? else {
        return None;
    };
    let numbers: Option<Vec<_>> =
        call.arguments().iter().map(|operand| Some(operand.as_uint()? as u32)).collect();
    match numbers?[..] {
        [group, scope, semantics]
            if form.opcode == Op::ControlBarrier && group == Scope::Workgroup as u32 =>
        {
            Some((Scope::from_u32(scope)?, semantics))
        }
        _ => None,
    }
}
