//! Rewrites calls of OpenCL C's built-in functions as `__spirv_` calls.
//!
//! ```text
//! max(uint4 %v, uint %s)   →  __spirv_ocl_u_max(%v, splat(%s))
//! isnan(float4 %v)         →  sext (__spirv_IsNan(%v))
//! barrier(1)               →  __spirv_ControlBarrier(Workgroup, Workgroup, semantics)
//! ```
//!
//! LLVM's integers have no sign, so the mangled name decides between instructions. Each family has a file.

mod atomics;
mod enqueue;
mod groups;
mod images;
mod integer_dot;
mod intel;
mod math;
mod memory;
mod overloads;

use std::ops::Deref;

use builtins::opencl::Builtin;
use builtins::opencl::math::BIT_INSTRUCTIONS;
use builtins::{Number, Signature};
use ir::{Instruction, IntPredicate, List, Type, Value};
use module::spirv::{Op, Scope};

pub(crate) use overloads::{fits, without_mangling};

use crate::analysis::Callee;
use crate::config::Config;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "OpenCL C's built-ins, to `__spirv_` calls",
    triggers: &[Trigger::OpenCl(|site, builtin| applies(site.config, builtin))],
    emulates: Emulates::Some(emulation),
    ..Pass::new("spirv-opencl-builtins", Phase::Calls, Body::Each(rewrite))
};

/// A call that is being rewritten. It builds through the session.
struct Call<'a, 'c> {
    session: &'a Session<'c>,
    instruction: Instruction<'c>,
    signature: &'a Signature,
    arguments: List<Value<'c>>,
    /// The result's type.
    ty: Type<'c>,
}

impl<'c> Deref for Call<'_, 'c> {
    type Target = Session<'c>;

    fn deref(&self) -> &Session<'c> {
        self.session
    }
}

impl<'c> Call<'_, 'c> {
    /// The scalar that a parameter holds or points to, with its sign.
    fn number(&self, position: usize) -> Number {
        self.signature.parameters.get(position).and_then(builtins::Type::number).unwrap_or(Number::Signed(32))
    }

    /// What a parameter points to.
    fn pointee(&self, position: usize) -> Type<'c> {
        let pointee = self.signature.parameters.get(position).and_then(builtins::Type::pointee);
        pointee
            .and_then(|pointee| crate::support::calls::llvm_type(self.context, pointee))
            .unwrap_or(self.int(8))
    }

    /// Translates one enumeration into another, at run time if need be. Unknown values give the last row's.
    fn translate(&self, value: Value<'c>, table: impl DoubleEndedIterator<Item = (u32, u32)>) -> Value<'c> {
        let mut rows = table.rev();
        let fallback = self.i32(rows.next().map_or(0, |row| row.1));
        rows.fold(fallback, |otherwise, (from, to)| {
            self.select(
                self.icmp(IntPredicate::Eq, value, value.ty().uint(from.into())),
                self.i32(to),
                otherwise,
            )
        })
    }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::OpenCl(builtin, signature)) = session.analyses.callees.called_by(old) else {
        return Ok(Rewrite::Keep);
    };
    let call =
        &Call { session, instruction: old, signature: &signature, arguments: old.arguments(), ty: old.ty() };
    Ok(Rewrite::Replace(match builtin {
        Builtin::WorkItem(variable) => {
            call.zext_or_trunc(call.read_any_dimension(variable, call.arguments.first().copied()), call.ty)
        }
        Builtin::Extended(instructions) => math::extended(call, instructions.pick(call.number(0))),
        Builtin::Relational(op) => math::relational(call, op),
        Builtin::TopBits(op) => math::top_bits(call, op),
        Builtin::Dot if call.ty.is_float() => math::dot(call),
        Builtin::Dot => integer_dot::rewrite(call, None),
        Builtin::IntegerDot { packed_signs, .. } => integer_dot::rewrite(call, packed_signs),
        Builtin::Direct { op, scope } => direct(call, op, scope),
        Builtin::Range(dimensions) => enqueue::range(call, dimensions)?,
        Builtin::BitField(op) => math::bit_field(call, op)?,
        Builtin::Convert { to, conversion } => math::convert(call, to, conversion),
        Builtin::VectorAccess(access) => memory::vector_access(call, access),
        Builtin::Memory(function) => memory::function(call, function),
        Builtin::Atomic(atomic) => atomics::rewrite(call, atomic),
        Builtin::Image(function) => images::rewrite(call, function),
        Builtin::Group(group) => groups::rewrite(call, group),
        Builtin::Intel(function) => intel::rewrite(call, function)?,
    }))
}

fn direct<'c>(call: &Call<'_, 'c>, op: Op, scope: Option<Scope>) -> Value<'c> {
    let operands = [scope.map(|scope| call.i32(scope as u32)).as_slice(), &call.arguments].concat();
    match op {
        Op::ReadClockKHR => call.spirv_as(op, Number::Unsigned(call.ty.bits()), "", call.ty, &operands),
        _ => call.spirv(op, call.ty, &operands),
    }
}

fn applies(config: &Config, builtin: Builtin) -> bool {
    !(super::printf::is(builtin) || config.is_portable && keeps_its_name(builtin))
}

/// For portable output. llc 22 leaves `__spirv_ocl_vloadn` as an import and miswrites `__spirv_ImageWrite`, but knows their OpenCL C
/// names. So only the families that need lowering, or that it gets wrong by those names, are rewritten.
fn keeps_its_name(builtin: Builtin) -> bool {
    use Builtin::*;
    !matches!(builtin, Extended(_) | Atomic(_) | BitField(_) | Dot | IntegerDot { .. })
}

fn emulation<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<&'static str> {
    let target = &session.config.target;
    match session.analyses.callees.called_by(call)? {
        Callee::OpenCl(Builtin::BitField(_), _) if !target.has(BIT_INSTRUCTIONS) => {
            Some(super::bit_fields::EMULATION)
        }
        Callee::OpenCl(Builtin::IntegerDot { .. }, _) if integer_dot::is_emulated(target) => {
            Some("a dot product, by multiplications and additions")
        }
        _ => None,
    }
}
