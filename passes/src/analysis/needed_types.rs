//! Finds the integers and vectors that cannot be lowered, because a built-in is defined on them.

use ir::{Attribute, Module, Slot, Type, TypeKind};
use module::{Extensions, extension};

use super::types::is_standard_width;

/// Built-ins whose meaning depends on the width of their integers.
const WIDTH_IS_MEANT: [&str; 7] = [
    "__spirv_Arbitrary",
    "__spirv_Fixed",
    "intel_arbitrary_",
    "__builtin_spirv_",
    "CooperativeMatrix",
    "CompositeConstruct",
    "__spirv_FPGAReg",
];

/// Has the passes keep unusual integers if a built-in needs them, even where `all` has only allowed that.
pub fn insist_on_needed_types(module: Module<'_>, extensions: &mut Extensions) {
    if !extensions.contains(extension::ARBITRARY_INTEGERS) && !extensions.contains(extension::INT4) {
        return;
    }
    for function in module.functions().into_iter().filter(|function| function.is_declaration()) {
        let returned = function.attribute(Slot::Parameter(0), "sret").and_then(Attribute::ty);
        let widths = function.signature().parts().into_iter().chain(returned).filter_map(unusual_width);
        for bits in widths.filter(|_| WIDTH_IS_MEANT.iter().any(|word| function.name().contains(word))) {
            let has_int4 = bits == 4 && extensions.contains(extension::INT4);
            extensions.insist_on(if has_int4 { extension::INT4 } else { extension::ARBITRARY_INTEGERS });
        }
    }
}

fn unusual_width(ty: Type<'_>) -> Option<u32> {
    let number = if ty.kind() == TypeKind::TargetExtension { *ty.parts().first()? } else { ty };
    (number.is_int() && !number.is_bool() && !is_standard_width(number.bits())).then(|| number.bits())
}
