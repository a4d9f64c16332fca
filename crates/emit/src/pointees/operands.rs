//! The LLVM type that the table of instructions means by a pointer operand's pointee, in one `__spirv_` call.

use builtins::Signature;
use builtins::friendly::Friendly;
use ir::{Instruction, Type, TypeKind};
use module::table::{Class, Pointee};

use crate::Emitter;

/// `None` where any pointee will do.
pub(crate) fn builtin_pointee<'c>(
    emitter: &Emitter<'c>,
    meaning: Friendly,
    signature: &Signature,
    call: Instruction<'c>,
    position: usize,
) -> Option<Type<'c>> {
    let (context, row, arguments) = (emitter.module.context(), meaning.row()?, call.arguments());
    let mangled =
        |position: usize| passes::llvm_type(context, signature.parameters.get(position)?.pointee()?);
    let slots = || [call.ty()].into_iter().chain(arguments.iter().map(|value| value.ty()));
    let (pointee, about) = match row.operands.get(position) {
        Some(rule) => (rule.pointee, rule.about),
        None if matches!(row.class, Class::Invocation | Class::Library) => return None,
        None => (Pointee::Named, 0),
    };
    let pointee = match pointee {
        Pointee::Result | Pointee::Value => slots().nth(about)?,
        Pointee::Lane => slots().nth(about)?.scalar(),
        Pointee::Ints => call.ty().with_int(32),
        Pointee::Word => context.int(32),
        Pointee::Half => return Some(context.float(16)),
        Pointee::Char | Pointee::Bytes => context.int(8),
        Pointee::Event => context.target_extension("spirv.Event", &[], &[]),
        Pointee::DeviceEvent => context.target_extension("spirv.DeviceEvent", &[], &[]),
        Pointee::Any => mangled(position).unwrap_or(context.int(8)),
        Pointee::Shared => mangled(about - 1).unwrap_or(context.int(8)),
        Pointee::Component => mangled(position).or_else(|| {
            slots().find(|ty| ty.kind() == TypeKind::TargetExtension)?.parts().first().copied()
        })?,
        Pointee::Named => mangled(position)?,
        Pointee::Kept | Pointee::Free => return None,
    };
    let is_bits = pointee.is_float()
        && emitter.analyses.types.of(pointee).contains(passes::analysis::Facts::ABSENT_HALF);
    Some(if is_bits { pointee.as_int() } else { pointee })
        .filter(|&pointee| emitter.analyses.types.is_laid_out(pointee))
}
