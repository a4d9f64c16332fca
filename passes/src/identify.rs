//! Tells what a declared function is, by asking the families of passes that lower calls.

use builtins::Signature;
use builtins::friendly::{self, Friendly};
use builtins::opencl::Builtin;
use builtins::small_floats::SmallConversion;
use ir::Function;

use crate::analysis::{Callee, Lowering};
use crate::builtin_calls::opencl;
use crate::intrinsics;
use crate::values::handles;

pub(crate) fn identify(function: Function<'_>, foreign_intrinsics: &[String]) -> Callee {
    let symbol = function.name();
    if symbol.starts_with("llvm.") {
        let name = function.intrinsic_name().unwrap_or_default();
        let is_foreign = foreign_intrinsics.iter().any(|prefix| symbol.starts_with(prefix));
        return match intrinsics::lowering(name) {
            None | Some(Lowering::Refused(_)) if is_foreign => Callee::Ordinary,
            lowering => Callee::Intrinsic(name, lowering.unwrap_or(intrinsics::UNKNOWN)),
        };
    }
    let (builtin, signature) = match builtins::demangle(&symbol) {
        Some(signature) => (Builtin::named(&signature.name), signature),
        None => {
            // LLVM tells declarations of one name apart by a dot and a number.
            let name = symbol.split('.').next().unwrap_or_default();
            let plain = Signature { name: name.into(), parameters: Vec::new() };
            opencl::without_mangling(name, function.signature()).unwrap_or((Builtin::unmangled(name), plain))
        }
    };
    let friendly = Friendly::parse(&signature.name);
    let untyped = handles::stated::of_builtin(&signature, builtin, friendly, function.signature());
    match (builtin, friendly) {
        _ if !untyped.is_empty() => Callee::UntypedHandles(untyped.into()),
        _ if signature.name == friendly::SAMPLER_INITIALIZER => Callee::SamplerInitializer,
        _ if let Some(conversion) = SmallConversion::parse(&signature.name) => Callee::SmallFloat(conversion),
        (Some(builtin), _) if opencl::fits(builtin, &signature, function.signature()) => {
            Callee::OpenCl(builtin, signature.into())
        }
        (_, Some(friendly)) => Callee::Friendly(friendly, signature.into()),
        _ if signature.name.starts_with(friendly::PREFIX) => Callee::UnknownFriendly(signature.into()),
        _ => Callee::Ordinary,
    }
}
