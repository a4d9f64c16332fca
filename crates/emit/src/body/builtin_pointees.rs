//! What the pointer arguments of `__spirv_` calls must point to.

use builtins::Signature;
use builtins::friendly::Friendly;
use builtins::opencl::math::{self, Pointee};
use ir::{Instruction, Type};
use module::grammar::Form;
use module::grammar::preview::opcode::{PREDICATED_LOAD, PREDICATED_STORE};
use module::spirv::Op;

use crate::Emitter;

/// `None` where any pointee will do.
pub(crate) fn builtin_pointee<'c>(
    emitter: &Emitter<'c>,
    meaning: Friendly,
    signature: &Signature,
    call: Instruction<'c>,
    position: usize,
) -> Option<Type<'c>> {
    let (context, result, arguments) = (emitter.module.context(), call.ty(), call.arguments());
    let mangled =
        |position: usize| passes::llvm_type(context, signature.parameters.get(position)?.pointee()?);
    let last_type = || arguments.last().map(|value| value.ty());
    let pointee = match meaning {
        Friendly::Extended(instruction) => {
            match math::pointer_operand(instruction).filter(|operand| operand.0 == position)?.1 {
                Pointee::Result => result,
                Pointee::Ints => result.with_int(32),
                Pointee::Lane if result.is_void() => arguments[0].ty().scalar(),
                Pointee::Lane => result.scalar(),
                Pointee::Half => return Some(context.float(16)),
                Pointee::Char => context.int(8),
                Pointee::Any => mangled(position).unwrap_or(context.int(8)),
            }
        }
        Friendly::Core { form, .. } => match form.opcode.op() {
            Some(Op::AtomicFlagTestAndSet | Op::AtomicFlagClear) => context.int(32),
            Some(Op::AtomicStore) => last_type()?,
            Some(Op::Store) if position == 0 => arguments.get(1)?.ty(),
            Some(Op::GroupWaitEvents) => context.target_extension("spirv.Event", &[], &[]),
            Some(Op::EnqueueMarker) => context.target_extension("spirv.DeviceEvent", &[], &[]),
            Some(Op::EnqueueKernel) if matches!(position, 4 | 5) => {
                context.target_extension("spirv.DeviceEvent", &[], &[])
            }
            // The range and the local sizes go by their addresses, as drivers expect.
            Some(Op::EnqueueKernel) if position != 7 => return None,
            Some(Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize)
                if position == 0 =>
            {
                return None;
            }
            Some(Op::GroupAsyncCopy) => mangled(1).unwrap_or(context.int(8)),
            Some(Op::PtrDiff | Op::PtrEqual | Op::PtrNotEqual) => mangled(0).unwrap_or(context.int(8)),
            // Intel's GPU compiler has these only for pointers to bytes.
            Some(Op::GenericCastToPtrExplicit | Op::GenericPtrMemSemantics) => context.int(8),
            _ if is_pointer_cast(form) => return None,
            _ if form.opcode == PREDICATED_LOAD => result,
            _ if form.opcode == PREDICATED_STORE => arguments.get(1)?.ty(),
            Some(Op::SubgroupBlockReadINTEL) => result.scalar(),
            Some(Op::SubgroupBlockWriteINTEL) => last_type()?.scalar(),
            // These count their stride in what the pointer points to, which must be a number.
            _ if form.name.starts_with("CooperativeMatrix")
                && position == 0
                && !form.name.contains("Apply") =>
            {
                let mut types = [result].into_iter().chain(arguments.iter().map(|value| value.ty()));
                mangled(0).or_else(|| {
                    types.find(|ty| ty.kind() == ir::TypeKind::TargetExtension)?.parts().first().copied()
                })?
            }
            _ if form.opcode == Op::Load || form.name.starts_with("Atomic") => result,
            _ => mangled(position)?,
        },
        Friendly::Variable(_) => return None,
    };
    let is_bits = pointee.is_float()
        && emitter.analyses.types.of(pointee).contains(passes::analysis::Facts::ABSENT_HALF);
    Some(if is_bits { pointee.as_int() } else { pointee })
        .filter(|&pointee| emitter.analyses.types.is_laid_out(pointee))
}

/// These change the storage class and keep the pointee.
pub(super) fn is_pointer_cast(form: &Form) -> bool {
    matches!(
        form.opcode.op(),
        Some(Op::GenericCastToPtr | Op::GenericCastToPtrExplicit | Op::PtrCastToGeneric)
    )
}
