//! Vector loads and stores, barriers, fences, asynchronous copies and address space functions.

use builtins::friendly::{extended_name, result_suffix};
use builtins::opencl::memory::{FENCE_FLAGS, Function, MEMORY_ORDERS, MEMORY_SCOPES, VectorAccess};
use builtins::space;
use ir::{Opcode, Value};
use module::spirv::{MemorySemantics, Op, OpenclStd100Op as Std, Scope};

use super::Call;
use crate::support::calls::number_of;

/// The semantics bits of local and global memory are their fence flags, this much higher.
const FLAG_SHIFT: u32 = 8;

pub(super) fn vector_access<'c>(call: &Call<'_, 'c>, access: VectorAccess) -> Value<'c> {
    let (mut name, mut operands) = (extended_name(access.instruction), call.arguments.clone());
    let pointee = call.pointee(operands.len() - 1);
    if !call.ty.is_void() {
        name += &result_suffix(number_of(call.ty), access.lanes);
        operands.extend((access.instruction != Std::vload_half).then(|| call.i32(access.lanes)));
    }
    operands.extend(access.rounding.map(|mode| call.i32(mode as u32)));
    call.builtin(name, pointee, call.ty, &operands)
}

pub(super) fn scope<'c>(call: &Call<'_, 'c>, memory_scope: Value<'c>) -> Value<'c> {
    call.translate(memory_scope, MEMORY_SCOPES.into_iter().map(|(value, scope)| (value, scope as u32)))
}

/// The semantics of a `memory_order`, with `memories` added to all but the relaxed one.
pub(super) fn order<'c>(
    call: &Call<'_, 'c>,
    memory_order: Value<'c>,
    memories: MemorySemantics,
) -> Value<'c> {
    let with_memories = |order: MemorySemantics| if order.is_empty() { 0 } else { (order | memories).bits() };
    call.translate(
        memory_order,
        MEMORY_ORDERS.into_iter().map(|(value, order)| (value, with_memories(order))),
    )
}

pub(super) fn fenced_memories<'c>(call: &Call<'_, 'c>) -> Value<'c> {
    let flags = call.zext_or_trunc(call.arguments[0], call.int(32));
    FENCE_FLAGS.iter().fold(call.i32(0), |all, &(flag, memory)| {
        call.or(all, call.shl_by(call.and(flags, call.i32(flag)), (memory.bits() / flag).ilog2()))
    })
}

pub(super) fn function<'c>(call: &Call<'_, 'c>, function: Function) -> Value<'c> {
    let (arguments, work_group) = (&call.arguments, call.i32(Scope::Workgroup as u32));
    let fence = |order: Value<'c>| call.or(fenced_memories(call), order);
    match function {
        Function::Barrier(execution) => {
            let execution = call.i32(execution as u32);
            let memory = arguments.get(1).map_or(execution, |&given| scope(call, given));
            call.spirv(
                Op::ControlBarrier,
                call.ty,
                &[execution, memory, fence(call.i32(MemorySemantics::SEQUENTIALLY_CONSISTENT.bits()))],
            )
        }
        Function::Fence(order) => {
            call.spirv(Op::MemoryBarrier, call.ty, &[work_group, fence(call.i32(order.bits()))])
        }
        Function::WorkItemFence => call.spirv(
            Op::MemoryBarrier,
            call.ty,
            &[scope(call, arguments[2]), fence(order(call, arguments[1], MemorySemantics::empty()))],
        ),
        Function::AsyncCopy | Function::AsyncStridedCopy => {
            let stride =
                if function == Function::AsyncCopy { arguments[2].ty().uint(1) } else { arguments[3] };
            let operands = [
                work_group,
                arguments[0],
                arguments[1],
                arguments[2],
                stride,
                arguments[arguments.len() - 1],
            ];
            call.spirv_on(Op::GroupAsyncCopy, call.pointee(0), call.ty, &operands)
        }
        Function::WaitGroupEvents => {
            // clang passes a generic pointer even in OpenCL C 1.2, whose devices may have none.
            let is_cast = arguments[1].operation() == Some(Opcode::AddrSpaceCast)
                && arguments[1].operand(0).ty().space() == space::PRIVATE;
            let events = if is_cast { arguments[1].operand(0) } else { arguments[1] };
            arguments[1].as_instruction().filter(|_| is_cast).inspect(|&cast| call.record(cast));
            let event = call.context.target_extension("spirv.Event", &[], &[]);
            call.spirv_on(Op::GroupWaitEvents, event, call.ty, &[work_group, arguments[0], events])
        }
        Function::ToSpace(_) => call.cast_from_generic(arguments[0], call.ty),
        Function::GetFence => {
            call.lshr_by(call.spirv(Op::GenericPtrMemSemantics, call.ty, arguments), FLAG_SHIFT)
        }
    }
}
