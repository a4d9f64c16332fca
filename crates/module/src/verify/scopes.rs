//! Instructions that work-items run together: the values of their scopes, semantics and cluster sizes, and
//! the directions of their copies and pipes.

use super::{Checked, Typed, ensure, functions};
use crate::grammar::OperandKind;
use crate::spirv::{GroupOperation, MemorySemantics as Semantics, Op, Scope};
use crate::table::{self, Class, Kind, Lanes, ORDERS, RESULT, Role};

/// These need the capability Shader or Vulkan's memory model.
const OF_SHADERS: Semantics = Semantics::UNIFORM_MEMORY
    .union(Semantics::OUTPUT_MEMORY)
    .union(Semantics::MAKE_AVAILABLE)
    .union(Semantics::MAKE_VISIBLE)
    .union(Semantics::VOLATILE);

pub(super) fn check(typed: Typed<'_, '_>) -> Checked {
    let values = typed.values;
    for (position, (rule, &id)) in typed.row.operands.iter().zip(typed.operands).enumerate() {
        match rule.role {
            Role::Scope => values.number(id).map_or(Ok(()), |given| scope(typed, given)),
            Role::Semantics => {
                values.number(id).map_or(Ok(()), |given| semantics(typed, position, given as u32))
            }
            Role::Constant => ensure(values.is_constant(id), "a layout or a direction must be a constant"),
            Role::Cluster if typed.ty(position + 1).shape.lanes == Lanes::Scalar => ensure(
                values.is_constant(id) && values.number(id).is_none_or(u64::is_power_of_two),
                "the cluster size must be a constant power of two",
            ),
            Role::NoValue if typed.row.class == Class::Invocation => {
                functions::signature(values, id).map(drop)
            }
            _ => Ok(()),
        }?;
    }
    match typed.op {
        Some(Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) => {
            let [equal, unequal] = [2, 3].map(|position| values.number(typed.operands[position]));
            ensure(
                equal
                    .zip(unequal)
                    .is_none_or(|(equal, unequal)| table::raised_for_failure(equal, unequal).is_none()),
                "a failure must not be ordered more strongly than a success",
            )
        }
        // SPV_NV_shader_atomic_fp16_vector.
        _ if typed.row.class == Class::Atomic && typed.ty(RESULT).shape.lanes != Lanes::Scalar => {
            let lane = &typed.ty(RESULT).shape;
            ensure(lane.kind == Kind::Float && lane.bits == 16, "an atomic vector must hold halves")
        }
        _ if let Some(needed) = table::pipe_access(typed.op) => {
            let pipe = typed.types.iter().find(|ty| ty.shape.kind == Kind::Pipe);
            ensure(
                pipe.is_some_and(|pipe| values.parameters(&pipe.shape) == [needed as u32]),
                "the pipe goes the other way",
            )
        }
        Some(Op::GroupAsyncCopy) => {
            ensure(typed.ty(2).storage != typed.ty(3).storage, "it copies between local and global memory")?;
            let is_plain = |kind| matches!(kind, Kind::Int | Kind::Float | Kind::Encoded);
            ensure(typed.ty(2).pointee.is_none_or(|held| is_plain(held.kind)), "it copies scalars or vectors")
        }
        Some(Op::ReadClockKHR) => {
            let clock = &typed.ty(RESULT).shape;
            ensure(clock.bits * clock.lanes.count() == 64, "the result must have 64 bits in all")
        }
        _ if typed.row.class == Class::NonUniform => operation(typed),
        _ => Ok(()),
    }
}

fn scope(typed: Typed<'_, '_>, given: u64) -> Checked {
    let is_among = |scopes: &[Scope]| scopes.iter().any(|&scope| scope as u64 == given);
    match typed.row.class {
        Class::NonUniform if typed.op.is_some_and(|op| op <= Op::GroupNonUniformQuadSwap) => {
            ensure(is_among(&[Scope::Subgroup]), "the scope must be Subgroup")
        }
        Class::NonUniform => {
            ensure(is_among(&[Scope::Subgroup, Scope::Workgroup]), "the scope must be Subgroup or Workgroup")
        }
        _ if typed.op == Some(Op::ReadClockKHR) => ensure(
            is_among(&[Scope::Subgroup, Scope::Workgroup, Scope::Device]),
            "the scope must be Subgroup, Workgroup or Device",
        ),
        _ if typed.is_shader && is_among(&[Scope::QueueFamily]) => Ok(()),
        _ => ensure(given <= Scope::Invocation as u64, "a scope is none that kernels have"),
    }
}

/// Section 3.2.24, Memory Semantics.
fn semantics(typed: Typed<'_, '_>, position: usize, given: u32) -> Checked {
    let given = Semantics::from_bits_retain(given);
    ensure(
        typed.is_shader || !given.intersects(OF_SHADERS),
        "the memory semantics have a bit that only shaders have",
    )?;
    ensure((given & ORDERS).bits().count_ones() <= 1, "the memory semantics have several orders")?;
    let forbidden = match (typed.op, position) {
        (Some(Op::AtomicLoad), _) | (Some(Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak), 3) => {
            Semantics::RELEASE | Semantics::ACQUIRE_RELEASE
        }
        (Some(Op::AtomicStore | Op::AtomicFlagClear), _) => Semantics::ACQUIRE | Semantics::ACQUIRE_RELEASE,
        _ => Semantics::empty(),
    };
    ensure(
        !given.intersects(forbidden),
        "what only loads cannot release, and what only stores cannot acquire",
    )
}

/// A clustered operation has a size in its last operand, and a partitioned one a ballot.
fn operation(typed: Typed<'_, '_>) -> Checked {
    let second = typed.opcode.form().and_then(|form| form.operands.get(1));
    if second.is_none_or(|second| second.kind != OperandKind::GroupOperation) {
        return Ok(());
    }
    let last = typed.types.get(4).map(|ty| (ty.shape.lanes, ty.shape.bits));
    let fits = match GroupOperation::from_u32(typed.operands[1]) {
        Some(GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) => {
            matches!(last, None | Some((Lanes::Scalar, _)))
        }
        Some(GroupOperation::ClusteredReduce) => matches!(last, Some((Lanes::Scalar, _))),
        _ => last == Some((Lanes::Vector(4), 32)),
    };
    ensure(fits, "a clustered operation needs a size, and a partitioned one a ballot")
}
