//! Decides what becomes of `__spirv_BitFieldInsert` and its kin when SPV_KHR_bit_instructions is off.
//!
//! Core SPIR-V has them under the Shader capability, whose rules forbid unstructured branches and much of
//! OpenCL. In a module that keeps those rules they stay. In any other they are expanded:
//!
//! ```text
//! __spirv_BitFieldUExtract(%x, %offset, %count)   →   and (lshr %x, %offset), (the low %count bits)
//! ```
//!
//! A warning says which it was. This pass is the last, so that it sees the branches that the others add.

use builtins::friendly::Friendly;
use builtins::opencl::math::{self, BIT_FIELDS, BIT_INSTRUCTIONS, Pointee};
use ir::{Function, Instruction, Opcode, Value};
use module::grammar::{Form, OperandKind};
use module::spirv::{BuiltIn, Op};
use module::{Diagnostic, Error};

use crate::analysis::Callee;
use crate::config::Config;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Session, place_of};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Bit instructions without their extension, where Shader's rules forbid them",
    looks_at: &[Trigger::Core(|site, form| applies(site.config, form))],
    has_work: Some(|session, calls| !calls.is_empty() && (is_asked_for(session) || !may_use_shader(session))),
    emulates: Emulates::Some(|session, _| is_asked_for(session).then_some(EMULATION)),
    ..Pass::new("spirv-bit-fields", Phase::Finish, Body::All(run))
};

fn applies(config: &Config, form: &Form) -> bool {
    BIT_FIELDS.iter().any(|row| form.opcode == row.1) && !config.target.has(BIT_INSTRUCTIONS)
}

pub(super) const EMULATION: &str = "bit instructions, by shifts and masks";

fn is_asked_for(session: &Session<'_>) -> bool {
    session.config.emulated.contains(BIT_INSTRUCTIONS)
}

fn may_use_shader(session: &Session<'_>) -> bool {
    session.module.functions().into_iter().all(|function| suits_shader(session, function))
}

fn run<'c>(session: &Session<'c>, calls: &[Instruction<'c>]) -> Result<(), Error> {
    let warn = |message: String| {
        let help = format!(
            "pass --spirv-ext=+{BIT_INSTRUCTIONS} to use the instructions, or --spirv-emulate={BIT_INSTRUCTIONS}"
        );
        session.warn(Diagnostic::warning(message).with_help(help).at(place_of(calls[0])));
    };
    if !is_asked_for(session) {
        if may_use_shader(session) {
            warn(format!(
                "bit instructions without {BIT_INSTRUCTIONS} declare the Shader capability, which OpenCL drivers refuse"
            ));
            return Ok(());
        }
        warn(format!(
            "bit instructions without {BIT_INSTRUCTIONS} were expanded to shifts and masks, since this module would be invalid under the Shader capability"
        ));
    }
    for &call in calls {
        let Some(Callee::Friendly(Friendly::Core { form, .. }, _)) = session.analyses.callees.called_by(call)
        else {
            continue;
        };
        let arguments = call.arguments();
        if arguments.len() != form.operands.len()
            || arguments.iter().any(|value| !value.ty().is_int())
            || arguments[0].ty() != call.ty()
        {
            return Err(Diagnostic::invalid(format!("these are not the operands of Op{}", form.name))
                .at(place_of(call))
                .into());
        }
        session.position_before(call);
        session.replace(call, expand(session, form.opcode.op().unwrap_or(Op::BitReverse), &arguments));
    }
    Ok(())
}

fn suits_shader<'c>(session: &Session<'c>, function: Function<'c>) -> bool {
    let is_half = |ty: ir::Type<'c>| ty.to_string().contains("half");
    let returns_at_last =
        function.reverse_post_order().last().is_none_or(|last| last.terminator().successors().len() == 0);
    returns_at_last
        && function.instructions().all(|instruction| match session.analyses.callees.called_by(instruction) {
            Some(Callee::Friendly(Friendly::Core { form, conversion, .. }, _)) => {
                let is_order = |kind| matches!(kind, OperandKind::IdScope | OperandKind::IdMemorySemantics);
                let mut operands = form.operands.iter().zip(instruction.arguments());
                conversion.rounding.is_none()
                    && operands.all(|(operand, value)| !is_order(operand.kind) || value.is_constant())
            }
            // Under Shader this one must be a constant.
            Some(Callee::Friendly(Friendly::Variable(variable), _)) => {
                variable.number != BuiltIn::WorkgroupSize as u32
            }
            // Shader forbids most uses of a half type that has only Float16Buffer behind it.
            Some(Callee::Friendly(Friendly::Extended(function), _)) => {
                math::pointer_operand(function).is_none_or(|operand| operand.1 != Pointee::Half)
            }
            _ if instruction.opcode() == Opcode::GetElementPtr => !is_half(instruction.source_type()),
            _ => instruction.opcode() != Opcode::Switch && instruction.successors().len() <= 1,
        })
}

/// One of the four operations by shifts and masks.
pub(crate) fn expand<'c>(session: &Session<'c>, op: Op, operands: &[Value<'c>]) -> Value<'c> {
    let (base, ty) = (operands[0], operands[0].ty());
    let [.., offset, count] = *operands else { return session.llvm("bitreverse", &[base]) };
    let [offset, count] = [offset, count].map(|value| session.zext_or_trunc(value, ty.scalar()));
    // A field of no bits may lie anywhere up to the very end, so shifts wrap and the case is decided apart.
    let width = ty.scalar().uint(ty.bits().into());
    let amount = |value: Value<'c>| {
        let wrapped = match ty.bits().is_power_of_two() {
            true => session.and(value, value.ty().uint((ty.bits() - 1).into())),
            false => session.binary(Opcode::URem, value, width),
        };
        session.splat(wrapped, ty)
    };
    let above =
        |end| amount(if ty.bits().is_power_of_two() { session.neg(end) } else { session.sub(width, end) });
    let spare = above(count);
    let raised = || session.shl(base, above(session.add(offset, count)));
    let (if_empty, otherwise) = match op {
        Op::BitFieldSExtract => (ty.zero(), session.ashr(raised(), spare)),
        Op::BitFieldUExtract => (ty.zero(), session.lshr(raised(), spare)),
        _ => {
            let field = session.shl(session.lshr(ty.int(-1), spare), amount(offset));
            (
                base,
                session.or(
                    session.and(base, session.not(field)),
                    session.and(session.shl(operands[1], amount(offset)), field),
                ),
            )
        }
    };
    session.select(session.is_zero(count), if_empty, otherwise)
}
