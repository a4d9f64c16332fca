//! Maps intrinsics to the instructions that enabled extensions have for them.
//!
//! ```text
//! llvm.assume(%c)                      →  __spirv_AssumeTrueKHR(%c)
//! llvm.masked.gather(%p, %mask, %else) →  select %mask, __spirv_MaskedGatherINTEL(%p, 4, %mask, 0), %else
//! ```
//!
//! Without the extension, `hints` drops the intrinsic or `intrinsics` expands it.

use ir::{Instruction, Value};
use module::extension;
use module::spirv::Op;

use crate::analysis::{Callee, Facts, TypeFacts};
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::calls::argument_alignment;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Intrinsics that an enabled extension has an instruction for",
    triggers: &[Trigger::Intrinsic(|site, name, _| {
        applies(&site.analyses.types, site.config, name, site.instruction)
    })],
    ..Pass::new("spirv-extension-intrinsics", Phase::Calls, Body::Each(rewrite))
};

/// Each intrinsic with its instruction, how many of its arguments are operands, and the extension.
const INSTRUCTIONS: [(&str, Op, usize, &str); 8] = [
    ("assume", Op::AssumeTrueKHR, 1, extension::EXPECT_ASSUME),
    ("expect", Op::ExpectKHR, 2, extension::EXPECT_ASSUME),
    ("expect.with.probability", Op::ExpectKHR, 2, extension::EXPECT_ASSUME),
    ("arithmetic.fence", Op::ArithmeticFenceEXT, 1, extension::ARITHMETIC_FENCE),
    ("stacksave", Op::SaveMemoryINTEL, 0, extension::VARIABLE_LENGTH_ARRAY),
    ("stackrestore", Op::RestoreMemoryINTEL, 1, extension::VARIABLE_LENGTH_ARRAY),
    ("masked.gather", Op::MaskedGatherINTEL, 0, extension::GATHER_SCATTER),
    ("masked.scatter", Op::MaskedScatterINTEL, 0, extension::GATHER_SCATTER),
];

fn applies<'c>(types: &TypeFacts<'c>, config: &Config, name: &str, call: Instruction<'c>) -> bool {
    let Some(&(_, op, _, extension)) = INSTRUCTIONS.iter().find(|row| row.0 == name) else { return false };
    let is_usable = match op {
        Op::MaskedGatherINTEL => types.is_laid_out(call.ty()) && config.target.prefers(extension),
        Op::MaskedScatterINTEL => types.is_laid_out(call.operand(0).ty()) && config.target.prefers(extension),
        // Such an assumption is all in its operand bundles.
        Op::AssumeTrueKHR => !call.operand(0).is_constant(),
        _ => !types.of(call.called_type()).intersects(Facts::NO_VALUE | Facts::BFLOAT),
    };
    is_usable && config.target.has(extension) && !config.is_portable
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Intrinsic(name, _)) = session.analyses.callees.called_by(call) else {
        return Ok(Rewrite::Keep);
    };
    let Some(&(_, op, count, _)) = INSTRUCTIONS.iter().find(|row| row.0 == name) else {
        return Ok(Rewrite::Keep);
    };
    let (ty, given) = (call.ty(), call.intrinsic_arguments());
    let alignment = |position| session.i32(argument_alignment(call, position));
    Ok(match (op, &given[..]) {
        (Op::MaskedGatherINTEL, &[pointers, mask, otherwise]) => {
            let operands = [pointers, alignment(0), mask, ty.scalar().zero()];
            session.select(mask, session.spirv(op, ty, &as_addresses(session, &operands)), otherwise)
        }
        (Op::MaskedScatterINTEL, &[values, pointers, mask]) => {
            session.spirv(op, ty, &as_addresses(session, &[values, pointers, alignment(1), mask]))
        }
        _ => session.spirv(op, ty, &given[..count]),
    }
    .into())
}

pub(crate) fn is_pointer_vector(value: &Value<'_>) -> bool {
    value.ty().is_vector() && value.ty().scalar().is_pointer()
}

/// Legal IR has no vectors of pointers. So a gather or scatter takes their bits, and after all other operands a null
/// that gives the address space.
pub(crate) fn as_addresses<'c>(session: &Session<'c>, operands: &[Value<'c>]) -> Vec<Value<'c>> {
    let null =
        operands.iter().find(|value| is_pointer_vector(value)).map(|pointers| pointers.ty().scalar().zero());
    operands
        .iter()
        .map(|value| if is_pointer_vector(value) { session.to_bits(*value) } else { *value })
        .chain(null)
        .collect()
}
