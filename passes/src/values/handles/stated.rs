//! What names and metadata say about handles that come as pointers or integers.

use builtins::Signature;
use builtins::friendly::{Friendly, SAMPLER_INITIALIZER};
use builtins::handles::{ACCESSES, Handle};
use builtins::opencl::enqueue::BlockFunction;
use builtins::opencl::{Builtin, memory};
use ir::{Context, Function, Type};
use module::spirv::{AccessQualifier, Op};

use super::solve::may_be_handle;
use crate::support::calls::number_of;

/// Handles by position: zero for the result, then the parameters.
pub(crate) type Stated = Vec<(u32, Handle)>;

/// The instructions that give a handle of a fixed type.
const RESULTS: [(Op, &str); 7] = [
    (Op::GroupAsyncCopy, "Event"),
    (Op::GetDefaultQueue, "Queue"),
    (Op::CreateUserEvent, "DeviceEvent"),
    (Op::ReserveReadPipePackets, "ReserveId"),
    (Op::ReserveWritePipePackets, "ReserveId"),
    (Op::GroupReserveReadPipePackets, "ReserveId"),
    (Op::GroupReserveWritePipePackets, "ReserveId"),
];

pub fn handle_type<'c>(context: &'c Context, handle: &Handle) -> Type<'c> {
    let lane = handle
        .lane
        .and_then(|number| crate::support::calls::llvm_type(context, &builtins::Type::Scalar(number)));
    let lane = handle.has_lane().then(|| lane.unwrap_or(context.void()));
    context.target_extension(&format!("spirv.{}", handle.kind), lane.as_slice(), &handle.integers)
}

/// The handles among the parameters in a mangled name.
fn by_mangling(signature: &Signature, ty: Type<'_>) -> Stated {
    let handle = |mangled: &builtins::Type| match (mangled, mangled.pointee()) {
        (builtins::Type::Named(name), _) if name.starts_with("ocl_") => Handle::named(name),
        // A pointer to an event's name may as well be the address of an event.
        (_, Some(builtins::Type::Named(name))) if name.starts_with(builtins::friendly::PREFIX) => {
            Handle::named(name)
                .filter(|handle| matches!(&*handle.kind, "Image" | "SampledImage" | "Sampler" | "Pipe"))
        }
        _ => None,
    };
    let plain =
        (1..).zip(signature.parameters.iter().zip(ty.parameters())).filter(|(_, (_, ty))| may_be_handle(*ty));
    plain.filter_map(|(position, (mangled, _))| Some((position, handle(mangled)?))).collect()
}

/// The handles of an ordinary function, if its name is mangled.
pub(super) fn by_name(function: Function<'_>) -> Stated {
    builtins::demangle(&function.name())
        .filter(|signature| signature.parameters.len() == function.parameters().count())
        .map(|signature| by_mangling(&signature, function.signature()))
        .unwrap_or_default()
}

/// The handles of a built-in. Empty for any other function.
pub(crate) fn of_builtin(
    signature: &Signature,
    builtin: Option<Builtin>,
    friendly: Option<Friendly>,
    ty: Type<'_>,
) -> Stated {
    let (name, parts) = (signature.name.as_str(), ty.parts());
    let mut stated =
        if builtin.is_some() || friendly.is_some() { by_mangling(signature, ty) } else { Vec::new() };
    let op = match (builtin, friendly) {
        (Some(Builtin::Direct { op, .. }), _) => Some(op),
        (Some(Builtin::Memory(memory::Function::AsyncCopy | memory::Function::AsyncStridedCopy)), _) => {
            Some(Op::GroupAsyncCopy)
        }
        (_, Some(Friendly::Core { form, .. })) => form.opcode.op(),
        _ => None,
    };
    let mut add = |position: u32, kind| {
        let is_plain = parts.get(position as usize).is_some_and(|ty| ty.is_pointer());
        stated.extend(is_plain.then(|| (position, Handle::plain(kind))));
    };
    match name {
        SAMPLER_INITIALIZER => add(0, "Sampler"),
        _ if matches!(BlockFunction::named(name), Some(BlockFunction::Enqueue { .. })) => add(1, "Queue"),
        // The pipe functions are not mangled.
        _ if builtin.is_some() && name.contains("_pipe") => {
            add(1, "Pipe");
            if name.contains("commit") || name.ends_with("_4") {
                add(2, "ReserveId");
            }
        }
        _ => {}
    }
    RESULTS.iter().filter(|row| Some(row.0) == op).for_each(|row| add(0, row.1));
    if op == Some(Op::SampledImage)
        && let [result, image, ..] = parts[..]
        && result.is_pointer()
        && image.kind() == ir::TypeKind::TargetExtension
    {
        let lane = image
            .parts()
            .first()
            .filter(|lane| lane.is_int() || lane.is_float())
            .map(|&lane| number_of(lane));
        stated.push((0, Handle { kind: "SampledImage".into(), lane, integers: image.integer_parameters() }));
    }
    let is_in_name = |words: [&str; 3]| words.iter().any(|word| name.contains(word));
    let access = match () {
        () if is_in_name(["write", "Write", "_wo"]) => AccessQualifier::WriteOnly,
        () if is_in_name(["read", "Read", "_ro"]) => AccessQualifier::ReadOnly,
        () => return stated,
    };
    stated.into_iter().map(|(position, handle)| (position, handle.or_access(access))).collect()
}

/// The handles among a kernel's parameters.
pub(super) fn by_metadata(kernel: Function<'_>) -> Stated {
    let Some(types) = kernel
        .is_kernel()
        .then(|| kernel.metadata("kernel_arg_base_type").or_else(|| kernel.metadata("kernel_arg_type")))
        .flatten()
    else {
        return Vec::new();
    };
    let (qualifiers, accesses) =
        (kernel.metadata("kernel_arg_type_qual"), kernel.metadata("kernel_arg_access_qual"));
    let handle = |index: u32| {
        let text = |list: Option<ir::Metadata<'_>>| list?.operand(index)?.string();
        let is_pipe = text(qualifiers).is_some_and(|words| words.contains("pipe"));
        let handle = if is_pipe { Handle::plain("Pipe") } else { Handle::named(&text(Some(types))?)? };
        let access = text(accesses).and_then(|access| ACCESSES.iter().find(|row| row.2 == access));
        Some(access.into_iter().fold(handle, |handle, row| handle.or_access(row.0)))
    };
    let plain = (0..).zip(kernel.parameters()).filter(|(_, parameter)| may_be_handle(parameter.ty()));
    plain.filter_map(|(index, _)| Some((index + 1, handle(index)?))).collect()
}
