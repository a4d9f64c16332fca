//! Rewrites LLVM's atomics as SPIR-V's, which work on 32- and 64-bit integers.
//!
//! ```text
//! atomicrmw add ptr addrspace(1) %p, i32 %v      →  __spirv_AtomicIAdd(%p, scope, semantics, %v)
//! atomicrmw fmax ptr addrspace(1) %p, float %v   →  a loop around __spirv_AtomicCompareExchange
//! atomicrmw add ptr addrspace(1) %p, i8 %v       →  such a loop on the word that holds the byte
//! ```
//!
//! Floats and pointers travel as their bits. With the extensions for float atomics, those are used instead of
//! a loop. No other work-item sees private or changes constant memory, so plain accesses do there.

use builtins::space;
use ir::{AtomicOp, Instruction, IntPredicate, Opcode, Ordering, Type, TypeKind, Value};
use module::Diagnostic;
use module::extension::{ATOMICS_16, BFLOAT16, HALF_VECTOR_ATOMICS};
use module::grammar::Form;
use module::spirv::{Capability, MemorySemantics, Op, Scope};

use super::accesses::accessed_type;
use crate::Config;
use crate::analysis::Callee;
use crate::session::{Outcome, Rewrite, Session};

/// The sync scopes that are narrower than the whole system.
const SCOPES: [(&str, Scope); 5] = [
    ("device", Scope::Device),
    ("workgroup", Scope::Workgroup),
    ("subgroup", Scope::Subgroup),
    ("singlethread", Scope::Invocation),
    ("work_item", Scope::Invocation),
];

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
    (AtomicOp::FAdd, Op::AtomicFAddEXT, "SPV_EXT_shader_atomic_float_add"),
    (AtomicOp::FMin, Op::AtomicFMinEXT, "SPV_EXT_shader_atomic_float_min_max"),
    (AtomicOp::FMax, Op::AtomicFMaxEXT, "SPV_EXT_shader_atomic_float_min_max"),
];
const HALF_ADD: &str = "SPV_EXT_shader_atomic_float16_add";

/// The instruction for a float operation, if an enabled extension has one for `ty`.
fn float_instruction(config: &Config, operation: AtomicOp, ty: Type<'_>) -> Option<Op> {
    let &(_, op, extension) = FLOAT_OPERATIONS.iter().find(|row| row.0 == operation)?;
    let has_type = match ty.kind() {
        TypeKind::Half if config.target.avoided.contains(Capability::Float16) => false,
        TypeKind::Vector => {
            let is_halves = ty.scalar().kind() == TypeKind::Half && matches!(ty.lanes(), 2 | 4);
            return (is_halves && config.target.has(HALF_VECTOR_ATOMICS)).then_some(op);
        }
        TypeKind::BFloat => config.target.prefers(ATOMICS_16) && config.target.has(BFLOAT16),
        TypeKind::Half => operation != AtomicOp::FAdd || config.target.has(HALF_ADD),
        kind => matches!(kind, TypeKind::Float | TypeKind::Double),
    };
    (has_type && config.target.has(extension)).then_some(op)
}

fn float_operation(form: &Form) -> Option<AtomicOp> {
    FLOAT_OPERATIONS.iter().find(|row| form.opcode == row.1).map(|row| row.0)
}

/// Whether a `__spirv_` call is an atomic that the target lacks: on floats, or on less than a word.
pub(crate) fn applies_to_call(config: &Config, form: &Form, call: Instruction<'_>) -> bool {
    if !form.name.starts_with("Atomic") || call.arguments().len() != form.operands.len() {
        return false;
    }
    let ty = called_type(call);
    match float_operation(form) {
        Some(operation) => ty.is_float() && float_instruction(config, operation, ty).is_none(),
        None if form.name.starts_with("AtomicFlag") => false,
        None if ty.kind() == TypeKind::BFloat => {
            !config.target.has(ATOMICS_16) || !config.target.has(BFLOAT16)
        }
        None => {
            ty.kind() == TypeKind::Int
                && (ty.bits() == 8 || ty.bits() == 16 && !config.target.has(ATOMICS_16))
        }
    }
}

fn called_type(call: Instruction<'_>) -> Type<'_> {
    call.arguments().last().filter(|_| call.ty().is_void()).map_or(call.ty(), |stored| stored.ty())
}

fn rewrite_call<'c>(session: &Session<'c>, form: &Form, old: Instruction<'c>) -> Outcome<'c> {
    let (ty, order) = (called_type(old), [old.operand(1), old.operand(2)]);
    let cell = Cell::new(session, old, old.operand(0), ty, session.layout.alignment(ty), order)?;
    let integer = INTEGER_OPERATIONS.iter().find(|row| form.opcode == row.1).map(|row| row.0);
    Ok(match (form.opcode.op(), integer.or_else(|| float_operation(form))) {
        (_, Some(operation)) => cell.modify(operation, old.operand(3)).into(),
        (Some(Op::AtomicIIncrement), _) => cell.modify(AtomicOp::Add, ty.uint(1)).into(),
        (Some(Op::AtomicIDecrement), _) => cell.modify(AtomicOp::Sub, ty.uint(1)).into(),
        (Some(Op::AtomicLoad), _) => cell.load().into(),
        (Some(Op::AtomicStore), _) => {
            cell.store(old.operand(3));
            Rewrite::Erase
        }
        _ => cell.compare_exchange(old.operand(5), old.operand(4), old.operand(3)).into(),
    })
}

/// Whether an instruction that this pass rewrites becomes a loop.
pub(crate) fn needs_loop<'c>(session: &Session<'c>, old: Instruction<'c>) -> bool {
    let is_unshared = |address: Value<'c>| matches!(address.ty().space(), space::PRIVATE | space::CONSTANT);
    let is_narrow = || session.layout.store_size(accessed_type(old)) < 4;
    match old.opcode() {
        Opcode::Call => old.operand(0).ty().is_pointer() && !is_unshared(old.operand(0)),
        Opcode::Fence | Opcode::Load => false,
        _ if is_unshared(old.address()) => false,
        Opcode::AtomicRmw if INTEGER_OPERATIONS.iter().all(|row| row.0 != old.atomic_op()) => {
            let operation = if old.atomic_op() == AtomicOp::FSub { AtomicOp::FAdd } else { old.atomic_op() };
            float_instruction(session.config, operation, old.ty()).is_none()
        }
        _ => is_narrow(),
    }
}

/// An ordering covers all memory, not only that of its address.
fn semantics(ordering: Ordering) -> MemorySemantics {
    let all_memory = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => MemorySemantics::RELAXED,
        Ordering::Acquire => MemorySemantics::ACQUIRE | all_memory,
        Ordering::Release => MemorySemantics::RELEASE | all_memory,
        Ordering::AcquireRelease => MemorySemantics::ACQUIRE_RELEASE | all_memory,
        Ordering::SequentiallyConsistent => MemorySemantics::SEQUENTIALLY_CONSISTENT | all_memory,
    }
}

/// SPIR-V does not let the ordering on failure be the stronger one.
fn strongest_ordering(atomic: Instruction<'_>) -> Ordering {
    let failure = (atomic.opcode() == Opcode::CmpXchg).then(|| atomic.failure_ordering());
    match (atomic.ordering(), failure) {
        (_, Some(Ordering::SequentiallyConsistent)) => Ordering::SequentiallyConsistent,
        (Ordering::Monotonic, Some(Ordering::Acquire)) => Ordering::Acquire,
        (Ordering::Release, Some(Ordering::Acquire)) => Ordering::AcquireRelease,
        (success, _) => success,
    }
}

pub(crate) fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    if let Some(Callee::Friendly(builtins::friendly::Friendly::Core { form, .. }, _)) =
        session.analyses.callees.called_by(old)
    {
        return rewrite_call(session, form, old);
    }
    let name = old.sync_scope();
    let scope =
        session.i32(SCOPES.iter().find(|row| row.0 == name).map_or(Scope::CrossDevice, |row| row.1) as u32);
    let order = [scope, session.i32(semantics(strongest_ordering(old)).bits())];
    if old.opcode() == Opcode::Fence {
        return Ok(session.spirv(Op::MemoryBarrier, old.ty(), &order).into());
    }
    let cell = Cell::new(session, old, old.address(), accessed_type(old), old.alignment(), order)?;
    Ok(match old.opcode() {
        Opcode::Load => cell.load().into(),
        Opcode::Store => {
            cell.store(old.operand(0));
            Rewrite::Erase
        }
        Opcode::AtomicRmw => cell.modify(old.atomic_op(), old.operand(1)).into(),
        _ => {
            let on_failure = session.i32(semantics(old.failure_ordering()).bits());
            let found = cell.compare_exchange(old.operand(1), old.operand(2), on_failure);
            session.compose(old.ty(), &[found, session.icmp(IntPredicate::Eq, found, old.operand(1))]).into()
        }
    })
}

/// The memory that one atomic operation works on.
struct Cell<'a, 'c> {
    session: &'a Session<'c>,
    before: Instruction<'c>,
    address: Value<'c>,
    ty: Type<'c>,
    /// An integer as wide as `ty`.
    bits: Type<'c>,
    /// The scope and the memory semantics.
    order: [Value<'c>; 2],
    is_unshared: bool,
}

/// The aligned word that holds a cell.
struct Word<'c> {
    address: Value<'c>,
    ty: Type<'c>,
    /// The cell's lowest bit in it.
    shift: Value<'c>,
}

impl<'a, 'c> Cell<'a, 'c> {
    fn new(
        session: &'a Session<'c>,
        before: Instruction<'c>,
        address: Value<'c>,
        ty: Type<'c>,
        alignment: u32,
        order: [Value<'c>; 2],
    ) -> Result<Self, Diagnostic> {
        let bytes = session.layout.store_size(ty);
        let is_unshared = matches!(address.ty().space(), space::PRIVATE | space::CONSTANT);
        if !is_unshared && (bytes > 8 || u64::from(alignment) < bytes) {
            return Err(Diagnostic::unsupported(
                "a kernel cannot express an atomic operation that is wider than 64 bits or under-aligned",
            )
            .with_help("split the value, align it to its size, or guard it with a lock"));
        }
        Ok(Self { session, before, address, ty, bits: session.int(8 * bytes as u32), order, is_unshared })
    }

    fn is_whole_word(&self) -> bool {
        self.bits.bits() >= 32 || self.bits.bits() == 16 && self.session.config.target.prefers(ATOMICS_16)
    }

    fn encode(&self, value: Value<'c>) -> Value<'c> {
        self.session.bitcast(self.session.to_bits(value), self.bits)
    }

    fn decode(&self, bits: Value<'c>) -> Value<'c> {
        let lanes = self.ty.with_int(self.bits.bits() / self.ty.lanes());
        self.session.bits_as(self.session.bitcast(bits, lanes), self.ty)
    }

    fn word(&self) -> Word<'c> {
        let session = self.session;
        if self.is_whole_word() {
            return Word { address: self.address, ty: self.bits, shift: self.bits.zero() };
        }
        align_variables_to_words(session);
        let byte = session.and(session.to_bits(self.address), session.size(3));
        let shift = session.shl_by(session.zext_or_trunc(byte, session.int(32)), 3);
        Word { address: session.offset(self.address, session.neg(byte)), ty: session.int(32), shift }
    }

    fn extract(&self, word: &Word<'c>, contents: Value<'c>) -> Value<'c> {
        self.decode(self.session.zext_or_trunc(self.session.lshr(contents, word.shift), self.bits))
    }

    fn insert(&self, word: &Word<'c>, contents: Value<'c>, value: Value<'c>) -> Value<'c> {
        let session = self.session;
        let others = session.not(session.shl(word.ty.mask(0..self.bits.bits()), word.shift));
        session.or(
            session.and(contents, others),
            session.shl(session.zext_or_trunc(self.encode(value), word.ty), word.shift),
        )
    }

    fn apply(&self, op: Op, address: Value<'c>, ty: Type<'c>, rest: &[Value<'c>]) -> Value<'c> {
        let result = if op == Op::AtomicStore { self.session.context.void() } else { ty };
        self.session.spirv_on(op, ty, result, &[&[address], &self.order[..], rest].concat())
    }

    fn load(&self) -> Value<'c> {
        if self.is_unshared {
            return *self.session.load(self.ty, self.address, 1);
        }
        let word = self.word();
        self.extract(&word, self.apply(Op::AtomicLoad, word.address, word.ty, &[]))
    }

    fn store(&self, value: Value<'c>) {
        match self.is_whole_word() && !self.is_unshared {
            true => self.apply(Op::AtomicStore, self.address, self.bits, &[self.encode(value)]),
            false => self.modify(AtomicOp::Xchg, value),
        };
    }

    /// Returns the old value.
    fn modify(&self, operation: AtomicOp, value: Value<'c>) -> Value<'c> {
        let session = self.session;
        if self.is_unshared {
            let old = self.load();
            session.store(combine(session, operation, old, value), self.address, 1);
            return old;
        }
        if let Some(&(_, op)) =
            INTEGER_OPERATIONS.iter().find(|row| row.0 == operation && self.is_whole_word())
        {
            return self.decode(self.apply(op, self.address, self.bits, &[self.encode(value)]));
        }
        let as_addition = if operation == AtomicOp::FSub { AtomicOp::FAdd } else { operation };
        if let Some(op) = float_instruction(session.config, as_addition, self.ty) {
            return self.apply(
                op,
                self.address,
                self.ty,
                &[if operation == as_addition { value } else { session.fneg(value) }],
            );
        }
        let word = self.word();
        let [found] = session.repeat_while(self.before, [self.guess(&word)], |[expected]| {
            let wanted = self.insert(
                &word,
                expected,
                combine(session, operation, self.extract(&word, expected), value),
            );
            let found = self.apply(
                Op::AtomicCompareExchange,
                word.address,
                word.ty,
                &[session.i32(0), wanted, expected],
            );
            ([found], session.icmp(IntPredicate::Ne, found, expected))
        });
        self.extract(&word, found)
    }

    /// A relaxed load, to start a loop with.
    fn guess(&self, word: &Word<'c>) -> Value<'c> {
        self.session.spirv_on(
            Op::AtomicLoad,
            word.ty,
            word.ty,
            &[word.address, self.order[0], self.session.i32(0)],
        )
    }

    /// Returns the value that was found.
    fn compare_exchange(&self, expected: Value<'c>, wanted: Value<'c>, on_failure: Value<'c>) -> Value<'c> {
        let session = self.session;
        if self.is_unshared {
            let found = self.load();
            session.store(
                session.select(session.icmp(IntPredicate::Eq, found, expected), wanted, found),
                self.address,
                1,
            );
            return found;
        }
        if self.is_whole_word() {
            let operands = [on_failure, self.encode(wanted), self.encode(expected)];
            return self.decode(self.apply(Op::AtomicCompareExchange, self.address, self.bits, &operands));
        }
        // Tries again only while it is the neighbours in the word that differ.
        let word = self.word();
        let [found] = session.repeat_while(self.before, [self.guess(&word)], |[neighbours]| {
            let [new, old] = [wanted, expected].map(|value| self.insert(&word, neighbours, value));
            let found = self.apply(Op::AtomicCompareExchange, word.address, word.ty, &[on_failure, new, old]);
            let cell_matched = session.icmp(IntPredicate::Eq, self.extract(&word, found), expected);
            ([found], session.and(cell_matched, session.icmp(IntPredicate::Ne, found, old)))
        });
        self.extract(&word, found)
    }
}

/// A driver takes an access that is wider than a variable to miss it, unless its alignment leaves room.
fn align_variables_to_words(session: &Session<'_>) {
    const WORD_BYTES: u32 = 4;
    if session.has_word_alignment.replace(true) {
        return;
    }
    for variable in session.module.variables() {
        if !variable.is_declaration() && variable.ty().space() != space::CONSTANT {
            let natural = || session.layout.alignment(variable.value_type());
            if variable.value_type().is_sized() && variable.alignment().unwrap_or_else(natural) < WORD_BYTES {
                variable.set_alignment(WORD_BYTES);
            }
        }
    }
    let instructions = session.module.functions().into_iter().flat_map(|function| function.instructions());
    for alloca in instructions.filter(|instruction| instruction.opcode() == Opcode::Alloca) {
        alloca.set_alignment(alloca.alignment().max(WORD_BYTES));
    }
}

/// What `atomicrmw` stores.
fn combine<'c>(session: &Session<'c>, operation: AtomicOp, old: Value<'c>, value: Value<'c>) -> Value<'c> {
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
