//! The operations on floats whose results are exactly defined.

use crate::features::Feature;
use crate::types::{Scalar, Shape, Type, int};
use crate::writer::{Value, Writer};

const PREDICATES: &str = "oeq one ogt oge olt ole ord ueq une ugt uge ult ule uno true false";
/// For `llvm.is.fpclass`: the normal numbers, the subnormal ones and zero, of either sign.
const FINITE_CLASSES: u32 = 0b01_1111_1000;
const ALL_CLASSES: u32 = 0b11_1111_1111;

pub(super) fn arithmetic(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let opcode =
        Some(w.name("fadd fsub fmul fdiv frem")).filter(|&name| name != "frem" || has_library(w, ty))?;
    let result = w.binary(opcode, &w.operand(ty), &w.operand(ty));
    Some(if matches!(opcode, "fadd" | "fsub") { settle_sum(w, result) } else { w.settle(result) })
}

/// On llvmpipe, libclc's `fmod` on doubles relies on an `fma` that is not fused, and its `ldexp` loses a NaN.
fn has_library(w: &Writer<'_>, ty: Shape) -> bool {
    ty.bits() < 64 || w.has(Feature::DoubleLibrary)
}

/// Mesa 25.0 drops the addition of a zero that its own optimizer finds, and so can leave -0.0.
pub(super) fn settle_sum(w: &Writer<'_>, sum: Value) -> Value {
    let sum = w.settle(sum);
    if w.has(Feature::ZeroSums) || !sum.shape().is_float() { sum } else { without_negative_zero(w, &sum) }
}

/// Also for square roots: Intel's driver drops the select that settles the NaN from a negative number.
fn magnitude(w: &Writer<'_>, value: &Value) -> Value {
    w.call(&value.ty, "fabs", &[value])
}

pub(super) fn unary(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let value = w.operand(ty);
    Some(
        match w.name("fneg fabs copysign floor ceil trunc rint nearbyint round roundeven sqrt canonicalize") {
            "fneg" => w.emit(ty, format!("fneg {value}")),
            "fabs" => magnitude(w, &value),
            "copysign" => w.call(ty, "copysign", &[&value, &w.operand(ty)]),
            // LLVM's x86 back end crashes on some vectors. Only a signalling NaN would change.
            "canonicalize" => {
                w.settle(w.with_equivalent(|| w.call(ty, "canonicalize", &[&value]), || value.clone()))
            }
            "sqrt" => w.settle(w.call(ty, "sqrt", &[&magnitude(w, &value)])),
            name => w.settle(w.call(ty, name, &[&value])),
        },
    )
}

/// LLVM's x86 back end gives either zero for `minnum` and `maxnum`, which the language reference orders. So both
/// zeros become the positive one.
pub(super) fn without_negative_zero(w: &Writer<'_>, value: &Value) -> Value {
    let zero = Value::zero(&value.ty);
    w.select(&w.compare("oeq", value, &zero), &zero, value)
}

pub(super) fn extremum(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let name = w.name("minnum maxnum minimum maximum minimumnum maximumnum");
    let result = w.settle(w.call(ty, name, &[&w.operand(ty), &w.operand(ty)]));
    Some(if matches!(name, "minnum" | "maxnum") { without_negative_zero(w, &result) } else { result })
}

/// LLVM's x86 back end crashes on these for 16-bit floats, and mixes up the two results for vectors. Lane by
/// lane in double they give the same numbers.
fn split(w: &Writer<'_>, name: &str, value: &Value, second: Shape) -> Value {
    let (ty, both) = (value.shape(), Type::structure([value.shape(), second]));
    let widen = |shape: Shape| if shape.is_float() { shape.with(Scalar::Double) } else { shape }.lane();
    let split_lane = |index| {
        let lane = w.cast("fpext", &w.lane(value, index), widen(ty));
        w.call(Type::structure([ty, second].map(widen)), name, &[&lane])
    };
    w.with_equivalent(
        || w.call(&both, name, &[value]),
        || {
            let lanes: Vec<_> = (0..ty.lanes()).map(split_lane).collect();
            (0..).zip([ty, second]).fold(Value::zero(&both), |whole, (part, shape)| {
                let lane = |index| w.cast("fptrunc", &w.member(&lanes[index as usize], part), shape.lane());
                w.emit(&both, format!("insertvalue {whole}, {}, {part}", w.join_lanes(shape, lane)))
            })
        },
    )
}

pub(super) fn parts(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let (value, exponents) = (w.operand(ty), ty.with_int(32));
    Some(w.settle(match w.below(3) {
        0 if has_library(w, ty) => {
            let exponent = w.cast("sext", &w.operand(ty.with_int(w.pick(&[4, 6, 9, 12, 32]))), exponents);
            w.call(ty, "ldexp", &[&value, &exponent])
        }
        1 => {
            let both = split(w, "frexp", &value, exponents);
            // The exponent of an infinity or a NaN is unspecified.
            let is_finite = w.call(ty.mask(), "is.fpclass", &[&value, &Value::new(int(32), FINITE_CLASSES)]);
            w.observe(&w.select(&is_finite, &w.member(&both, 1), &Value::zero(exponents)));
            w.member(&both, 0)
        }
        _ => {
            let both = split(w, "modf", &value, ty);
            w.observe(&w.settle(w.member(&both, 1)));
            w.member(&both, 0)
        }
    }))
}

/// Fused where the IR says so, and nowhere else.
pub(super) fn product_and_sum(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let [left, right, addend] = [(); 3].map(|()| w.operand(ty));
    let fused = || w.call(ty, "fma", &[&left, &right, &addend]);
    let can_fuse = w.has(Feature::Fma) && has_library(w, ty);
    Some(settle_sum(
        w,
        match w.one_in(2) && can_fuse {
            true if ty.scalar == Scalar::BFloat => {
                w.with_equivalent(fused, || fused_in_double(w, [&left, &right, &addend]))
            }
            true => fused(),
            false => w.binary(w.name("fadd fsub"), &w.flush(w.binary("fmul", &left, &right)), &addend),
        },
    ))
}

/// LLVM's x86 back end computes a bfloat `fma` in float and so rounds twice; the language reference says once.
/// In double the product is exact, and so is the sum unless one term is so small that only its sign matters.
fn fused_in_double(w: &Writer<'_>, operands: [&Value; 3]) -> Value {
    let (ty, wide) = (operands[0].shape(), operands[0].shape().with(Scalar::Double));
    let [left, right, addend] = operands.map(|value| w.cast("fpext", value, wide));
    let product = w.binary("fmul", &left, &right);
    let slight = w.binary_by("fmul", &magnitude(w, &product), format!("0x{:X}", 2f64.powi(-30).to_bits()));
    let is_nonzero = w.compare("one", &addend, &Value::zero(wide));
    let is_slight = w.binary("and", &is_nonzero, &w.compare("olt", &magnitude(w, &addend), &slight));
    let is_finite = w.compare("one", &slight, &Value::splat(wide, "0x7FF0000000000000"));
    let raised = w.call(wide, "copysign", &[&slight, &addend]);
    let addend = w.select(&w.binary("and", &is_slight, &is_finite), &raised, &addend);
    w.cast("fptrunc", &w.binary("fadd", &product, &addend), ty)
}

pub(super) fn constrained(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    if ty.bits() < 32 {
        return None;
    }
    let (name, left, right) = (w.symbol("strict"), magnitude(w, &w.operand(ty)), w.operand(ty));
    w.function(&format!("internal spir_func {ty} {name}({ty} %left, {ty} %right) strictfp"), || {
        let (operation, except) =
            (w.name("fadd fsub fmul fdiv sqrt rint floor"), "metadata !\"fpexcept.strict\"");
        let rest = match operation {
            "floor" => except.into(),
            "sqrt" | "rint" => format!("metadata !\"round.tonearest\", {except}"),
            _ => format!("{ty} %right, metadata !\"round.dynamic\", {except}"),
        };
        let call =
            format!("call {ty} @llvm.experimental.constrained.{operation}({ty} %left, {rest}) strictfp");
        w.line(format!("ret {}", w.emit(ty, call)));
    });
    Some(settle_sum(w, w.emit(ty, format!("call spir_func {ty} {name}({left}, {right})"))))
}

pub(super) fn comparison(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = w.float_like(ty);
    Some(match w.one_in(3) {
        true => {
            w.call(ty, "is.fpclass", &[&w.operand(from), &Value::new(int(32), w.between(0, ALL_CLASSES))])
        }
        false => w.compare(w.name(PREDICATES), &w.operand(from), &w.operand(from)),
    })
}
