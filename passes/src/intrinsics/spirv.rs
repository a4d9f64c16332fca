//! The `llvm.spv` intrinsics that clang writes for HIP, SYCL and `__builtin_spirv_*`.

use builtins::opencl::memory::SHARED_MEMORY;
use builtins::variables::Variable;
use module::Diagnostic;
use module::spirv::{BuiltIn, MemorySemantics, Op, Scope};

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
const SUB_GROUP: [(&str, Op); 5] = [
    ("wave.ballot", Op::GroupNonUniformBallot),
    ("wave.readlane", Op::GroupNonUniformShuffle),
    ("wave.all", Op::GroupNonUniformAll),
    ("wave.any", Op::GroupNonUniformAny),
    ("wave.is.first.lane", Op::GroupNonUniformElect),
];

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
    match name {
        "group.memory.barrier.with.group.sync" => {
            // Front ends use it for `__syncthreads`, which orders global memory too.
            let semantics = MemorySemantics::SEQUENTIALLY_CONSISTENT | SHARED_MEMORY;
            let group = call.i32(Scope::Workgroup as u32);
            Ok(call.spirv(Op::ControlBarrier, call.ty, &[group, group, call.i32(semantics.bits())]))
        }
        "generic.cast.to.ptr.explicit" => Ok(call.cast_from_generic(arguments[0], call.ty)),
        _ => Err(Diagnostic::unsupported(format!(
            "llvm.{} is for shaders, or internal to LLVM's own back end",
            call.name
        ))
        .with_help("pass the front end's IR for a compute triple")),
    }
}
