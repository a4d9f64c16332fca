//! cl_khr_integer_dot_product: the instructions where the target has them, and plain arithmetic elsewhere.

use builtins::Number;
use ir::Value;
use module::spirv::{Op, PackedVectorFormat};
use module::{Target, Version};

use super::Call;

const EXTENSION: &str = "SPV_KHR_integer_dot_product";

pub(crate) fn is_emulated(target: &Target) -> bool {
    target.version < Version::V1_6 && !target.has(EXTENSION)
        || target.avoided.withholds(EXTENSION)
        || !target.can(module::spirv::Capability::DotProduct)
}

pub(super) fn rewrite<'c>(call: &Call<'_, 'c>, packed_signs: Option<[bool; 2]>) -> Value<'c> {
    let signs = packed_signs.unwrap_or([0, 1].map(|side| matches!(call.number(side), Number::Signed(_))));
    let (is_signed, accumulator) = (signs.contains(&true), call.arguments.get(2).copied());
    if is_emulated(&call.config.target) {
        let widen = |side: usize| {
            call.resize(
                call.bitcast(call.arguments[side], call.int(8).vector(4)),
                call.ty.vector(4),
                signs[side],
            )
        };
        let sum = call.llvm("vector.reduce.add", &[call.mul(widen(0), widen(1))]);
        return accumulator
            .map_or(sum, |total| call.llvm(if is_signed { "sadd.sat" } else { "uadd.sat" }, &[sum, total]));
    }
    let (plain, accumulating) = match signs {
        [true, true] => (Op::SDot, Op::SDotAccSat),
        [false, false] => (Op::UDot, Op::UDotAccSat),
        _ => (Op::SUDot, Op::SUDotAccSat),
    };
    let mut operands = call.arguments.clone();
    // With mixed signs, the signed operand comes first.
    if signs == [false, true] {
        operands.swap(0, 1);
    }
    operands.extend(packed_signs.map(|_| call.i32(PackedVectorFormat::PackedVectorFormat4x8Bit as u32)));
    let result = if is_signed { Number::Signed(32) } else { Number::Unsigned(32) };
    call.spirv_as(if accumulator.is_some() { accumulating } else { plain }, result, "", call.ty, &operands)
}
