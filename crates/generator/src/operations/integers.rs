//! Instructions and intrinsics on integers of any width.

use crate::types::{Shape, Type, int};
use crate::writer::{Value, Writer};

pub(super) const PREDICATES: &str = "eq ne ult ule ugt uge slt sle sgt sge";

pub(super) fn arithmetic(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    Some(w.binary(w.name("add add sub sub mul mul and or xor"), &w.operand(ty), &w.operand(ty)))
}

/// Never zero, and never -1 beneath the least signed number.
pub(super) fn divisor_for(w: &Writer<'_>, dividend: &Value, is_signed: bool) -> Value {
    let ty = dividend.shape();
    let divisor = w.operand(ty);
    let mut is_undefined = w.compare("eq", &divisor, &Value::zero(ty));
    if is_signed {
        let is_least = w.compare("eq", &w.binary_by("shl", dividend, 1), &Value::zero(ty));
        let overflows = w.binary("and", &is_least, &w.compare("eq", &divisor, &Value::splat(ty, -1)));
        is_undefined = w.binary("or", &is_undefined, &overflows);
    }
    w.select(&is_undefined, &Value::splat(ty, 1), &divisor)
}

pub(super) fn division(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let opcode = w.name(if ty.bits() == 1 { "udiv urem" } else { "udiv urem sdiv srem" });
    let dividend = w.operand(ty);
    Some(w.binary(opcode, &dividend, &divisor_for(w, &dividend, opcode.starts_with('s'))))
}

pub(super) fn shift(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let (value, amount) = (w.operand(ty), w.bounded(ty, ty.bits()));
    Some(match w.one_in(4) {
        true => w.call(ty, w.name("sshl.sat ushl.sat"), &[&value, &amount]),
        false => w.binary(w.name("shl lshr ashr"), &value, &amount),
    })
}

pub(super) fn bits(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let name = w.name("ctlz cttz ctpop bswap bitreverse fshl fshr abs clmul");
    if name == "bswap" && !ty.bits().is_multiple_of(16) || name == "clmul" && ty.bits() * ty.lanes() > 96 {
        return None;
    }
    let value = w.operand(ty);
    Some(match name {
        "ctlz" | "cttz" | "abs" => w.call(ty, name, &[&value, &"i1 false"]),
        "fshl" | "fshr" => {
            let low = if w.one_in(3) { value.clone() } else { w.operand(ty) };
            funnel_shift(w, name, [&value, &low, &w.operand(ty)])
        }
        "clmul" => w.call(ty, name, &[&value, &w.operand(ty)]),
        _ => w.call(ty, name, &[&value]),
    })
}

/// LLVM's x86 back end crashes on those of more than 128 bits.
fn funnel_shift(w: &Writer<'_>, name: &str, [high, low, amount]: [&Value; 3]) -> Value {
    let (ty, tested) = (high.shape(), || w.call(&high.ty, name, &[high, low, amount]));
    if ty.bits() <= 128 {
        return tested();
    }
    w.with_equivalent(tested, || {
        let amount = w.binary_by("urem", amount, ty.bits());
        let rest = w.binary("sub", &Value::splat(ty, ty.bits()), &amount);
        let (up, down, unshifted) =
            if name == "fshl" { (&amount, &rest, high) } else { (&rest, &amount, low) };
        let shifted = w.binary("or", &w.binary("shl", high, up), &w.binary("lshr", low, down));
        w.select(&w.compare("eq", &amount, &Value::zero(ty)), unshifted, &shifted)
    })
}

pub(super) fn extremum_or_saturation(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let name = w.name("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat");
    Some(w.call(ty, name, &[&w.operand(ty), &w.operand(ty)]))
}

pub(super) fn with_overflow(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let name = format!("{}.with.overflow", w.name("sadd uadd ssub usub smul umul smul umul"));
    let both = w.call(Type::structure([ty, ty.mask()]), &name, &[&w.operand(ty), &w.operand(ty)]);
    w.observe(&w.member(&both, 1));
    Some(w.member(&both, 0))
}

/// The forms that do not saturate are undefined on overflow, so their operands are made small.
pub(super) fn fixed_point(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    if !(3..=64).contains(&ty.bits()) || ty.lanes() > 5 {
        return None;
    }
    let (name, saturates, scale) = (w.name("smul umul sdiv udiv"), !w.one_in(3), w.below(ty.bits() - 1));
    let is_signed = name.starts_with('s');
    let shrunk = |bits| {
        w.binary_by(if is_signed { "ashr" } else { "lshr" }, &w.operand(ty), if saturates { 0 } else { bits })
    };
    let (left, right) = if name.ends_with("mul") {
        (shrunk((ty.bits() - scale).div_ceil(2)), shrunk((ty.bits() - scale).div_ceil(2)))
    } else {
        let dividend = shrunk(scale + 1);
        let divisor = divisor_for(w, &dividend, false);
        (dividend, divisor)
    };
    let name = format!("{name}.fix{}", if saturates { ".sat" } else { "" });
    let apply =
        |left: &Value, right: &Value| w.call(&left.ty, &name, &[left, right, &Value::new(int(32), scale)]);
    // LLVM's x86 back end crashes on some vectors.
    let by_lanes = || w.join_lanes(ty, |index| apply(&w.lane(&left, index), &w.lane(&right, index)));
    Some(if ty.is_vector() {
        w.with_equivalent(|| apply(&left, &right), by_lanes)
    } else {
        apply(&left, &right)
    })
}

pub(super) fn three_way(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = w.int_like(ty);
    (ty.bits() > 1).then(|| w.call(ty, w.name("scmp ucmp"), &[&w.operand(from), &w.operand(from)]))
}

pub(super) fn comparison(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let from = w.int_like(ty);
    let (left, mut right) = (w.operand(from), w.operand(from));
    // Unrelated numbers nearly always differ in their highest word.
    if w.one_in(2) {
        right = w.binary("xor", &left, &w.binary_by("lshr", &right, w.below(from.bits())));
    }
    Some(w.compare(w.name(PREDICATES), &left, &right))
}

/// Hints, and poison that is frozen or never chosen.
pub(super) fn hint(w: &Writer<'_>, ty: Shape) -> Option<Value> {
    let value = w.operand(ty);
    Some(match w.below(4) {
        0 if !ty.is_vector() => w.call(ty, "expect", &[&value, &Value::zero(ty)]),
        1 => {
            w.call_void("assume", &[&w.compare("ne", &Value::data(), &Value::new(Value::data().ty, "null"))]);
            w.call_void(w.name("donothing sideeffect"), &[]);
            value
        }
        2 => {
            let amount = w.operand(ty);
            let is_defined = w.compare("ult", &amount, &Value::splat(ty, ty.bits()));
            w.select(&is_defined, &w.binary(w.name("shl lshr ashr"), &value, &amount), &value)
        }
        _ => {
            let doubtful =
                w.binary(w.pick(&["add nsw", "mul nuw", "shl", "lshr exact"]), &value, &w.operand(ty));
            let frozen = w.emit(ty, format!("freeze {doubtful}"));
            w.binary("sub", &w.binary("add", &frozen, &value), &frozen)
        }
    })
}
