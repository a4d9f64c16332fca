//! The `llvm.spv` intrinsics for HLSL's arithmetic, in terms of LLVM's own.

use ir::{FloatPredicate, IntPredicate, Opcode, Value};
use module::spirv::OpenclStd100Op as Std;

use super::Call;

/// Each with its mask for `llvm.is.fpclass`.
const CLASSES: [(&str, u32); 4] =
    [("isnan", 0x3), ("isinf", 0x204), ("isfinite", 0x1F8), ("isnormal", 0x108)];

/// `name` is without `llvm.spv.`.
pub(super) fn expand<'c>(call: &Call<'_, 'c>, name: &str) -> Option<Value<'c>> {
    let (ty, &first) = (call.ty, call.arguments.first()?);
    if let Some(&(_, mask)) = CLASSES.iter().find(|row| row.0 == name) {
        return Some(call.llvm("is.fpclass", &[first, call.i32(mask)]));
    }
    let fold =
        |opcode, vector| call.lanes(vector).into_iter().reduce(|sum, lane| call.binary(opcode, sum, lane));
    let clamp = |max, min, low, high| call.llvm(min, &[call.llvm(max, &[first, low]), high]);
    Some(match (name, &call.arguments[1..]) {
        ("all", _) => fold(Opcode::And, is_set(call, first)?)?,
        ("any", _) => fold(Opcode::Or, is_set(call, first)?)?,
        ("fdot", &[other]) => fold(Opcode::FAdd, call.fmul(first, other))?,
        ("sdot" | "udot", &[other]) => fold(Opcode::Add, call.mul(first, other))?,
        ("dot4add.i8packed" | "dot4add.u8packed", &[left, right]) => {
            let unpack = |word| {
                let bytes = call.bitcast(word, call.int(8).vector_or_scalar(4));
                call.resize(bytes, ty.vector_or_scalar(4), name.ends_with("i8packed"))
            };
            call.add(first, fold(Opcode::Add, call.mul(unpack(left), unpack(right)))?)
        }
        ("nclamp", &[low, high]) => clamp("maxnum", "minnum", low, high),
        ("sclamp", &[low, high]) => clamp("smax", "smin", low, high),
        ("uclamp", &[low, high]) => clamp("umax", "umin", low, high),
        ("saturate", _) => clamp("maxnum", "minnum", ty.zero(), ty.real(1.0)),
        ("lerp", &[to, weight]) => call.extended(Std::mix, &[first, to, weight]),
        ("frac", _) => call.fsub(first, call.llvm("floor", &[first])),
        ("sign", _) => sign(call, first)?,
        ("firstbitlow", _) => position(call, first, call.llvm("cttz", &[first, call.int(1).zero()])),
        ("firstbituhigh", _) => highest(call, first),
        // The highest bit that differs from the sign.
        ("firstbitshigh", _) => highest(call, call.xor(first, call.ashr_by(first, first.ty().bits() - 1))),
        _ => return None,
    })
}

fn is_set<'c>(call: &Call<'_, 'c>, value: Value<'c>) -> Option<Value<'c>> {
    match value.ty() {
        ty if ty.is_float() => Some(call.fcmp(FloatPredicate::Une, value, ty.zero())),
        ty => ty.is_int().then(|| call.is_not_zero(value)),
    }
}

fn sign<'c>(call: &Call<'_, 'c>, value: Value<'c>) -> Option<Value<'c>> {
    let [above, below] = match value.ty() {
        ty if ty.is_float() => {
            [FloatPredicate::Ogt, FloatPredicate::Olt].map(|test| call.fcmp(test, value, ty.zero()))
        }
        ty if ty.is_int() => {
            [IntPredicate::Sgt, IntPredicate::Slt].map(|test| call.icmp(test, value, ty.zero()))
        }
        _ => return None,
    };
    Some(call.select(below, call.ty.int(-1), call.zext_or_trunc(above, call.ty)))
}

fn highest<'c>(call: &Call<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let last = value.ty().uint((value.ty().bits() - 1).into());
    position(call, value, call.sub(last, call.leading_zeros(value)))
}

/// The answer is -1 where `value` has no bit set.
fn position<'c>(call: &Call<'_, 'c>, value: Value<'c>, found: Value<'c>) -> Value<'c> {
    call.select(call.is_zero(value), call.ty.int(-1), call.zext_or_trunc(found, call.ty))
}
