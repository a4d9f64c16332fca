//! The `llvm.spv` intrinsics that clang writes for HIP, SYCL and `__builtin_spirv_*`.

use builtins::opencl::memory::SHARED_MEMORY;
use builtins::variables::Variable;
use module::Diagnostic;
use module::spirv::{BuiltIn, GroupOperation, MemorySemantics, Op, Scope};

use super::{Call, Expansion};

const VARIABLES: [(&str, BuiltIn); 14] = [
    ("thread.id", BuiltIn::GlobalInvocationId),
    ("thread.id.in.group", BuiltIn::LocalInvocationId),
    ("flattened.thread.id.in.group", BuiltIn::LocalInvocationIndex),
    ("group.id", BuiltIn::WorkgroupId),
    ("num.workgroups", BuiltIn::NumWorkgroups),
    ("workgroup.size", BuiltIn::WorkgroupSize),
    ("global.size", BuiltIn::GlobalSize),
    ("global.offset", BuiltIn::GlobalOffset),
    ("subgroup.size", BuiltIn::SubgroupSize),
    ("wave.get.lane.count", BuiltIn::SubgroupSize),
    ("subgroup.max.size", BuiltIn::SubgroupMaxSize),
    ("num.subgroups", BuiltIn::NumSubgroups),
    ("subgroup.id", BuiltIn::SubgroupId),
    ("subgroup.local.invocation.id", BuiltIn::SubgroupLocalInvocationId),
];

/// Each takes the sub-group scope, then the arguments.
const SUB_GROUP: [(&str, Op); 6] = [
    ("subgroup.ballot", Op::GroupNonUniformBallot),
    ("wave.ballot", Op::GroupNonUniformBallot),
    ("wave.readlane", Op::GroupNonUniformShuffle),
    ("wave.all", Op::GroupNonUniformAll),
    ("wave.any", Op::GroupNonUniformAny),
    ("wave.is.first.lane", Op::GroupNonUniformElect),
];

/// The sums and their kind over a sub-group, with the instruction for integers and the one for floats.
const COLLECTIVE: [(&str, GroupOperation, Op, Op); 11] = {
    use GroupOperation::{ExclusiveScan, Reduce};
    use Op::*;
    [
        ("wave.reduce.sum", Reduce, GroupNonUniformIAdd, GroupNonUniformFAdd),
        ("wave.product", Reduce, GroupNonUniformIMul, GroupNonUniformFMul),
        ("wave.reduce.min", Reduce, GroupNonUniformSMin, GroupNonUniformFMin),
        ("wave.reduce.max", Reduce, GroupNonUniformSMax, GroupNonUniformFMax),
        ("wave.reduce.umin", Reduce, GroupNonUniformUMin, GroupNonUniformFMin),
        ("wave.reduce.umax", Reduce, GroupNonUniformUMax, GroupNonUniformFMax),
        ("wave.reduce.and", Reduce, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd),
        ("wave.reduce.or", Reduce, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr),
        ("wave.reduce.xor", Reduce, GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor),
        ("wave.prefix.sum", ExclusiveScan, GroupNonUniformIAdd, GroupNonUniformFAdd),
        ("wave.prefix.product", ExclusiveScan, GroupNonUniformIMul, GroupNonUniformFMul),
    ]
};

/// Each is the OpenCL.std instruction of the same name.
const EXTENDED: [&str; 9] =
    ["distance", "length", "smoothstep", "normalize", "cross", "degrees", "radians", "rsqrt", "step"];

pub(super) fn expand<'c>(call: &Call<'_, 'c>) -> Expansion<'c> {
    let (name, arguments) = (call.name.trim_start_matches("spv."), &call.arguments[..]);
    if let Some(variable) = VARIABLES.iter().find(|row| row.0 == name).and_then(|row| Variable::of(row.1)) {
        return Ok(call.zext_or_trunc(call.read_any_dimension(variable, arguments.first().copied()), call.ty));
    }
    if let Some(&(_, op)) = SUB_GROUP.iter().find(|row| row.0 == name) {
        return Ok(call.spirv(op, call.ty, &[&[call.i32(Scope::Subgroup as u32)], arguments].concat()));
    }
    if let Some(instruction) = builtins::friendly::extended_named(name).filter(|_| EXTENDED.contains(&name)) {
        return Ok(call.builtin(builtins::friendly::extended_name(instruction), call.ty, call.ty, arguments));
    }
    let collect = |op, how: GroupOperation, value| {
        call.spirv(op, call.ty, &[call.i32(Scope::Subgroup as u32), call.i32(how as u32), value])
    };
    if let Some(&(_, how, on_integers, on_floats)) = COLLECTIVE.iter().find(|row| row.0 == name) {
        return Ok(collect(if call.ty.is_float() { on_floats } else { on_integers }, how, arguments[0]));
    }
    if let Some(value) = super::shader_math::expand(call, name) {
        return Ok(value);
    }
    if let Some((reach, rest)) = name.split_once(".memory.barrier") {
        // Front ends use the group's for `__syncthreads`, which orders global memory too.
        let semantics = call.i32((MemorySemantics::SEQUENTIALLY_CONSISTENT | SHARED_MEMORY).bits());
        let group = call.i32(Scope::Workgroup as u32);
        let memory = if reach == "group" { group } else { call.i32(Scope::Device as u32) };
        return Ok(match rest {
            "" => call.spirv(Op::MemoryBarrier, call.ty, &[memory, semantics]),
            _ => call.spirv(Op::ControlBarrier, call.ty, &[group, memory, semantics]),
        });
    }
    let count = |how| {
        let operands = [call.i32(Scope::Subgroup as u32), arguments[0]];
        let ballot = call.spirv(Op::GroupNonUniformBallot, call.int(32).vector_or_scalar(4), &operands);
        collect(Op::GroupNonUniformBallotBitCount, how, ballot)
    };
    match name {
        "wave.active.countbits" => Ok(count(GroupOperation::Reduce)),
        "subgroup.prefix.bit.count" => Ok(count(GroupOperation::ExclusiveScan)),
        "wave.all.equal" => {
            let agree = |lane| {
                call.spirv(
                    Op::GroupNonUniformAllEqual,
                    call.int(1),
                    &[call.i32(Scope::Subgroup as u32), lane],
                )
            };
            Ok(call.join_lanes(call.ty, &call.lanes(arguments[0]).into_iter().map(agree).collect::<Vec<_>>()))
        }
        "assume" => Ok(call.intrinsic("assume", &[], arguments)),
        "expect" => Ok(call.llvm("expect", arguments)),
        "generic.cast.to.ptr.explicit" => Ok(call.cast_from_generic(arguments[0], call.ty)),
        _ => Err(Diagnostic::unsupported(format!(
            "llvm.{} is for shaders, or internal to LLVM's own back end",
            call.name
        ))
        .with_help("pass the front end's IR for a compute triple")),
    }
}
