//! Replaces loads from built-in variables by calls, since SPIR-V allows no pointer arithmetic on them.
//!
//! ```text
//! %p = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 16
//! load i64, ptr addrspace(1) %p                    →  __spirv_BuiltInGlobalSize(2)
//! ```
//!
//! An aligned integer at a varying offset is chosen from the lanes. Any other load reads a private copy. An address
//! that goes anywhere but straight to a load is left to `variable_addresses`.

use builtins::variables::{PREFIX, Variable};
use ir::{Global, Instruction, IntPredicate, Opcode, Type, TypeKind, Value};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use super::variable_addresses;
use crate::analysis::call_graph::functions_of;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, instruction_users, place_of_global};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Loads from built-in variables, through any pointer, to calls",
    triggers: &[Trigger::Variable(|_, variable| named(variable).is_some())],
    // It follows the uses of a global only through instructions.
    prepared_by: Some("spirv-constant-expressions"),
    ..Pass::new("spirv-builtin-variables", Phase::Calls, Body::Module(run))
};

/// Room for the largest variable: three 64-bit lanes, padded to four.
pub(super) const SLOT_BYTES: u64 = 32;

pub(crate) fn named(global: Global<'_>) -> Option<&'static Variable> {
    Variable::from_friendly_name(&global.name())
}

/// A built-in variable as one module declares it.
#[derive(Clone, Copy)]
pub(super) struct Declared<'c> {
    pub(super) global: Global<'c>,
    variable: &'static Variable,
    /// Front ends differ in how wide they declare a lane.
    lane: Type<'c>,
}

impl<'c> Declared<'c> {
    fn new(session: &Session<'c>, global: Global<'c>, variable: &'static Variable) -> Self {
        let ty = global.value_type();
        let (lane, count) = if ty.kind() == TypeKind::Array {
            (ty.element(), ty.length())
        } else {
            (ty.scalar(), ty.lanes().into())
        };
        let is_plain = lane.kind() == TypeKind::Int
            && matches!(lane.bits(), 32 | 64)
            && count == u64::from(variable.shape.lanes());
        Self {
            global,
            variable,
            lane: if is_plain {
                lane
            } else {
                session.int(variable.shape.lane_bits(session.config.target.pointer_bits))
            },
        }
    }

    fn read(&self, session: &Session<'c>, lane: u64) -> Value<'c> {
        let index = (self.variable.shape.lanes() > 1).then(|| session.i32(lane as u32));
        session.zext_or_trunc(session.read_variable(self.variable, index), self.lane)
    }

    /// Stores every lane, from `address` on.
    pub(super) fn copy_to(&self, session: &Session<'c>, address: Value<'c>) {
        for lane in 0..self.variable.shape.lanes().into() {
            session.store(
                self.read(session, lane),
                session.offset_by(address, lane * session.layout.size(self.lane)),
                4,
            );
        }
    }

    fn load(&self, session: &Session<'c>, load: Instruction<'c>, offset: Value<'c>) -> Value<'c> {
        let (ty, lanes, lane_bytes) =
            (load.ty(), self.variable.shape.lanes(), session.layout.size(self.lane));
        match offset
            .as_uint()
            .filter(|offset| offset.is_multiple_of(lane_bytes))
            .map(|offset| offset / lane_bytes)
        {
            Some(0) if ty == self.lane.vector_or_scalar(lanes) => {
                session.zext_or_trunc(session.read_variable(self.variable, None), ty)
            }
            Some(lane)
                if lane < lanes.into() && ty.kind() == TypeKind::Int && ty.bits() <= self.lane.bits() =>
            {
                session.zext_or_trunc(self.read(session, lane), ty)
            }
            _ if ty.kind() == TypeKind::Int
                && ty.bits() <= self.lane.bits().min(load.alignment().saturating_mul(8)) =>
            {
                let chosen = (1..lanes.into()).fold(self.read(session, 0), |earlier, lane| {
                    let is_past = session.icmp(IntPredicate::Uge, offset, session.size(lane * lane_bytes));
                    session.select(is_past, self.read(session, lane), earlier)
                });
                let byte =
                    session.zext_or_trunc(session.and(offset, session.size(lane_bytes - 1)), self.lane);
                session.zext_or_trunc(session.lshr(chosen, session.shl_by(byte, 3)), ty)
            }
            _ => {
                let copy = private_slots(session, 1);
                self.copy_to(session, copy);
                *session.load(ty, session.offset(copy, offset), load.alignment().min(SLOT_BYTES as u32))
            }
        }
    }
}

pub(super) fn private_slots<'c>(session: &Session<'c>, count: u64) -> Value<'c> {
    session.variable(
        session.block().function(),
        session.int(32).array(count * SLOT_BYTES / 4),
        SLOT_BYTES as u32,
    )
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let mut declared = Vec::new();
    for global in session.module.variables() {
        match named(global) {
            Some(variable) => declared.push(Declared::new(session, global, variable)),
            None if global.name().starts_with(PREFIX) && global.is_referenced() => {
                let fault =
                    Diagnostic::unsupported(format!("{} is no built-in variable of kernels", global.name()));
                return Err(fault
                    .with_help("check the name against the specification")
                    .at(place_of_global(global))
                    .into());
            }
            None => {}
        }
    }
    let users: Vec<_> = declared.iter().flat_map(|variable| instruction_users(*variable.global)).collect();
    for function in functions_of(session.module, &users) {
        replace_direct_loads(session, function, &declared);
    }
    let escaping: Vec<_> =
        declared.iter().copied().filter(|variable| variable.global.is_referenced()).collect();
    if !escaping.is_empty() {
        variable_addresses::emulate(session, &escaping)?;
    }
    declared.into_iter().for_each(|variable| session.module.erase_global(variable.global));
    Ok(())
}

fn replace_direct_loads<'c>(session: &Session<'c>, function: ir::Function<'c>, declared: &[Declared<'c>]) {
    let mut places: FxHashMap<_, _> =
        declared.iter().map(|variable| (*variable.global, (variable, session.size(0)))).collect();
    let mut steps = Vec::new();
    for instruction in
        function.reverse_post_order().into_iter().flat_map(ir::Block::instructions).collect::<Vec<_>>()
    {
        let Some(&(variable, offset)) = instruction.operands().next().and_then(|base| places.get(&base))
        else {
            continue;
        };
        session.position_before(instruction);
        let offset = match instruction.opcode() {
            Opcode::GetElementPtr if !instruction.ty().is_vector() => {
                session.add(offset, session.byte_offset(instruction))
            }
            Opcode::AddrSpaceCast | Opcode::BitCast => offset,
            Opcode::Load => {
                session.replace(instruction, variable.load(session, instruction, offset));
                continue;
            }
            _ => continue,
        };
        places.insert(*instruction, (variable, offset));
        steps.push(instruction);
    }
    steps.into_iter().rev().filter(|step| !step.is_used()).for_each(|step| session.module.erase(step));
}
