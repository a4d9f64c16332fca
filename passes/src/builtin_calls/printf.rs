//! Rewrites `printf` as OpenCL.std's, whose strings must be in constant memory.
//!
//! ```text
//! @format = constant [4 x i8] c"%d\0A\00"        @format.constant = addrspace(2) constant [4 x i8] …
//! printf(ptr @format, i32 %n)                 →  __spirv_ocl_printf(ptr addrspace(2) @format.constant, i32 %n)
//! ```

use builtins::friendly::{Friendly, extended_name};
use builtins::opencl::Builtin;
use builtins::{Number, Signature, space};
use ir::{Instruction, Opcode, Value, ValueKind};
use module::Diagnostic;
use module::requirements::RELAXED_PRINTF;
use module::spirv::OpenclStd100Op as Std;

use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Session};
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`printf`, and its strings to constant memory",
    triggers: &[
        Trigger::OpenCl(|_, builtin| is(builtin)),
        Trigger::Friendly(|site, meaning| applies(site.config, meaning, site.instruction)),
    ],
    ..Pass::new("spirv-printf", Phase::Calls, Body::Each(rewrite))
};

pub(crate) fn is(builtin: Builtin) -> bool {
    matches!(builtin, Builtin::Extended(instructions) if instructions.signed == Std::printf)
}

/// Whether a `__spirv_` call is a printf whose format the target cannot reach.
fn applies(config: &Config, meaning: Friendly, call: Instruction<'_>) -> bool {
    matches!(meaning, Friendly::Extended(Std::printf))
        && call
            .arguments()
            .first()
            .is_some_and(|&format| format.ty().is_pointer() && !is_reachable(config, format))
}

fn is_reachable(config: &Config, format: Value<'_>) -> bool {
    format.ty().space() == space::CONSTANT || config.target.has(RELAXED_PRINTF)
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let arguments: Vec<_> = old
        .arguments()
        .into_iter()
        .map(|argument| in_constant_memory(session, argument).unwrap_or(argument))
        .collect();
    let format = arguments[0];
    if !is_reachable(session.config, format) {
        return Err(Diagnostic::needs_extension(
            "printf with a format that is no constant string",
            RELAXED_PRINTF,
        ));
    }
    let text = builtins::Type::qualified_pointer(
        builtins::Type::Scalar(Number::Signed(8)),
        format.ty().space(),
        true,
        false,
    );
    let symbol =
        Signature { name: extended_name(Std::printf), parameters: vec![text, builtins::Type::Ellipsis] }
            .mangle();
    let printf = session.declare(symbol, session.int(32).function(&[format.ty()], true));
    let status = *session.call(printf, &arguments);
    Ok(if old.ty().is_int() { session.sext_or_trunc(status, old.ty()) } else { status }.into())
}

/// The same place in a copy in constant memory, if `pointer` points into a constant string elsewhere.
fn in_constant_memory<'c>(session: &Session<'c>, pointer: Value<'c>) -> Option<Value<'c>> {
    if !pointer.ty().is_pointer() || pointer.ty().space() == space::CONSTANT {
        return None;
    }
    let string = base_of(pointer)
        .as_global()
        .filter(|base| base.kind() == ValueKind::Variable && base.is_read_only())?;
    let contents = string
        .initializer()
        .filter(|text| text.ty().kind() == ir::TypeKind::Array && text.ty().element() == session.int(8))?;
    let copy =
        if string.ty().space() == space::CONSTANT {
            string
        } else {
            *session.constant_strings.borrow_mut().entry(contents).or_insert_with(|| {
                session.constant_variable(&format!("{}.constant", string.name()), contents)
            })
        };
    let steps: Vec<_> =
        std::iter::successors(pointer.as_instruction(), |step| step.operand(0).as_instruction()).collect();
    // Recorded, the old steps are erased once nothing uses them.
    steps.iter().rev().for_each(|&step| session.record(step));
    let offsets = steps
        .into_iter()
        .filter(|step| step.opcode() == Opcode::GetElementPtr)
        .map(|gep| session.byte_offset(gep));
    Some(session.offset(*copy, offsets.fold(session.size(0), |sum, offset| session.add(sum, offset))))
}
