//! The instruction for each operation of `atomicrmw`, and what the operation computes where there is none.

use ir::{AtomicOp, IntPredicate, Type, TypeKind, Value};
use module::extension::{ATOMIC_FLOAT_ADD, ATOMIC_FLOAT_MIN_MAX, ATOMICS_16, BFLOAT16, HALF_VECTOR_ATOMICS};
use module::grammar::Form;
use module::spirv::{Capability, Op};

use crate::config::Config;
use crate::session::Session;

const INTEGER_OPERATIONS: [(AtomicOp, Op); 10] = [
    (AtomicOp::Xchg, Op::AtomicExchange),
    (AtomicOp::Add, Op::AtomicIAdd),
    (AtomicOp::Sub, Op::AtomicISub),
    (AtomicOp::And, Op::AtomicAnd),
    (AtomicOp::Or, Op::AtomicOr),
    (AtomicOp::Xor, Op::AtomicXor),
    (AtomicOp::Max, Op::AtomicSMax),
    (AtomicOp::Min, Op::AtomicSMin),
    (AtomicOp::UMax, Op::AtomicUMax),
    (AtomicOp::UMin, Op::AtomicUMin),
];

const FLOAT_OPERATIONS: [(AtomicOp, Op, &str); 3] = [
    (AtomicOp::FAdd, Op::AtomicFAddEXT, ATOMIC_FLOAT_ADD),
    (AtomicOp::FMin, Op::AtomicFMinEXT, ATOMIC_FLOAT_MIN_MAX),
    (AtomicOp::FMax, Op::AtomicFMaxEXT, ATOMIC_FLOAT_MIN_MAX),
];
const HALF_ADD: &str = "SPV_EXT_shader_atomic_float16_add";

pub(super) fn integer_instruction(operation: AtomicOp) -> Option<Op> {
    INTEGER_OPERATIONS.iter().find(|row| row.0 == operation).map(|row| row.1)
}

pub(super) fn integer_operation(form: &Form) -> Option<AtomicOp> {
    INTEGER_OPERATIONS.iter().find(|row| form.opcode == row.1).map(|row| row.0)
}

/// The instruction for a float operation, if an enabled extension has one for `ty`. A subtraction gets that for
/// addition, so its operand must be negated.
pub(super) fn float_instruction(config: &Config, operation: AtomicOp, ty: Type<'_>) -> Option<Op> {
    let operation = if operation == AtomicOp::FSub { AtomicOp::FAdd } else { operation };
    let &(_, op, extension) = FLOAT_OPERATIONS.iter().find(|row| row.0 == operation)?;
    let has_type = match ty.kind() {
        TypeKind::Half if !config.target.can(Capability::Float16) => false,
        TypeKind::Vector => {
            let is_halves = ty.scalar().kind() == TypeKind::Half && matches!(ty.lanes(), 2 | 4);
            return (is_halves && config.target.has(HALF_VECTOR_ATOMICS)).then_some(op);
        }
        TypeKind::BFloat => config.target.prefers(ATOMICS_16) && config.target.has(BFLOAT16),
        TypeKind::Half => operation != AtomicOp::FAdd || config.target.has(HALF_ADD),
        kind => matches!(kind, TypeKind::Float | TypeKind::Double),
    };
    // A device may have the extension for only some types.
    let has_capability =
        module::requirements::float_atomic(op, ty.bits()).is_none_or(|it| config.target.can(it));
    (has_type && has_capability && config.target.has(extension)).then_some(op)
}

pub(super) fn float_operation(form: &Form) -> Option<AtomicOp> {
    FLOAT_OPERATIONS.iter().find(|row| form.opcode == row.1).map(|row| row.0)
}

/// What `atomicrmw` stores.
pub(super) fn combine<'c>(
    session: &Session<'c>,
    operation: AtomicOp,
    old: Value<'c>,
    value: Value<'c>,
) -> Value<'c> {
    let intrinsic = |name| session.llvm(name, &[old, value]);
    let is_at_least = || session.icmp(IntPredicate::Uge, old, value);
    match operation {
        AtomicOp::Xchg => value,
        AtomicOp::Add => session.add(old, value),
        AtomicOp::Sub => session.sub(old, value),
        AtomicOp::And => session.and(old, value),
        AtomicOp::Nand => session.not(session.and(old, value)),
        AtomicOp::Or => session.or(old, value),
        AtomicOp::Xor => session.xor(old, value),
        AtomicOp::Max => intrinsic("smax"),
        AtomicOp::Min => intrinsic("smin"),
        AtomicOp::UMax => intrinsic("umax"),
        AtomicOp::UMin => intrinsic("umin"),
        AtomicOp::FAdd => session.fadd(old, value),
        AtomicOp::FSub => session.fsub(old, value),
        AtomicOp::FMax => intrinsic("maxnum"),
        AtomicOp::FMin => intrinsic("minnum"),
        AtomicOp::FMaximum => intrinsic("maximum"),
        AtomicOp::FMinimum => intrinsic("minimum"),
        AtomicOp::FMaximumNum => intrinsic("maximumnum"),
        AtomicOp::FMinimumNum => intrinsic("minimumnum"),
        AtomicOp::USubSat => intrinsic("usub.sat"),
        AtomicOp::USubCond => session.select(is_at_least(), session.sub(old, value), old),
        AtomicOp::UIncWrap => {
            session.select(is_at_least(), old.ty().zero(), session.add(old, old.ty().uint(1)))
        }
        AtomicOp::UDecWrap => {
            // Zero wraps round to the largest value, so one comparison covers both reasons to start again.
            let less = session.sub(old, old.ty().uint(1));
            session.select(session.icmp(IntPredicate::Uge, less, value), value, less)
        }
    }
}
