//! Atomic accesses of any type, built from those that SPIR-V has on whole words.

use builtins::space;
use ir::{AtomicOp, Instruction, IntPredicate, Type, Value};
use module::Diagnostic;
use module::extension::ATOMICS_16;
use module::spirv::{MemorySemantics, Op};

use super::operations::{combine, float_instruction, integer_instruction};
use crate::session::Session;

pub(super) fn is_unshared(address: Value<'_>) -> bool {
    matches!(address.ty().space(), space::PRIVATE | space::CONSTANT)
}

/// The memory that one atomic operation works on.
pub(super) struct Cell<'a, 'c> {
    session: &'a Session<'c>,
    before: Instruction<'c>,
    address: Value<'c>,
    ty: Type<'c>,
    /// An integer as wide as `ty`.
    bits: Type<'c>,
    /// The scope and the memory semantics.
    order: [Value<'c>; 2],
    is_unshared: bool,
    /// The only integers that its memory can be accessed as, if there is such a rule.
    forced_word: Option<Type<'c>>,
}

/// The aligned word that holds a cell.
struct Word<'c> {
    address: Value<'c>,
    ty: Type<'c>,
    /// The cell's lowest bit in it.
    shift: Value<'c>,
}

impl<'a, 'c> Cell<'a, 'c> {
    pub(super) fn new(
        session: &'a Session<'c>,
        before: Instruction<'c>,
        address: Value<'c>,
        ty: Type<'c>,
        alignment: u32,
        order: [Value<'c>; 2],
    ) -> Result<Self, Diagnostic> {
        let bytes = session.layout.store_size(ty);
        let is_unshared = is_unshared(address);
        if !is_unshared && (bytes > 8 || u64::from(alignment) < bytes) {
            return Err(Diagnostic::unsupported(
                "a kernel cannot express an atomic operation that is wider than 64 bits or under-aligned",
            )
            .with_help("split the value, align it to its size, or guard it with a lock"));
        }
        Ok(Self {
            session,
            before,
            address,
            ty,
            bits: session.int(8 * bytes as u32),
            order,
            is_unshared,
            forced_word: None,
        })
    }

    pub(super) fn in_words(self, forced_word: Option<Type<'c>>) -> Self {
        Self { forced_word, ..self }
    }

    fn is_whole_word(&self) -> bool {
        if let Some(word) = self.forced_word {
            return word == self.bits;
        }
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
        let ty = self.forced_word.unwrap_or(session.int(32));
        let byte = session.and(session.to_bits(self.address), session.size(u64::from(ty.bits() / 8) - 1));
        let shift = session.shl_by(session.zext_or_trunc(byte, ty), 3);
        Word { address: session.offset(self.address, session.neg(byte)), ty, shift }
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

    pub(super) fn load(&self) -> Value<'c> {
        if self.is_unshared {
            return *self.session.load(self.ty, self.address, 1);
        }
        let word = self.word();
        self.extract(&word, self.apply(Op::AtomicLoad, word.address, word.ty, &[]))
    }

    pub(super) fn store(&self, value: Value<'c>) {
        match self.is_whole_word() && !self.is_unshared {
            true => self.apply(Op::AtomicStore, self.address, self.bits, &[self.encode(value)]),
            false => self.modify(AtomicOp::Xchg, value),
        };
    }

    /// Returns the old value.
    pub(super) fn modify(&self, operation: AtomicOp, value: Value<'c>) -> Value<'c> {
        let session = self.session;
        if self.is_unshared {
            let old = self.load();
            session.store(combine(session, operation, old, value), self.address, 1);
            return old;
        }
        if let Some(op) = integer_instruction(operation).filter(|_| self.is_whole_word()) {
            return self.decode(self.apply(op, self.address, self.bits, &[self.encode(value)]));
        }
        if let Some(op) =
            float_instruction(session.config, operation, self.ty).filter(|_| self.forced_word.is_none())
        {
            let operand = if operation == AtomicOp::FSub { session.fneg(value) } else { value };
            return self.apply(op, self.address, self.ty, &[operand]);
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
                &[self.relaxed(), wanted, expected],
            );
            ([found], session.icmp(IntPredicate::Ne, found, expected))
        });
        self.extract(&word, found)
    }

    fn relaxed(&self) -> Value<'c> {
        self.session.i32(MemorySemantics::RELAXED.bits())
    }

    /// A relaxed load, to start a loop with.
    fn guess(&self, word: &Word<'c>) -> Value<'c> {
        self.session.spirv_on(
            Op::AtomicLoad,
            word.ty,
            word.ty,
            &[word.address, self.order[0], self.relaxed()],
        )
    }

    /// Returns the value that was found.
    pub(super) fn compare_exchange(
        &self,
        expected: Value<'c>,
        wanted: Value<'c>,
        on_failure: Value<'c>,
    ) -> Value<'c> {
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
        if !variable.is_declaration() && variable.ty().space() != builtins::space::CONSTANT {
            let natural = || session.layout.alignment(variable.value_type());
            if variable.value_type().is_sized() && variable.alignment().unwrap_or_else(natural) < WORD_BYTES {
                variable.set_alignment(WORD_BYTES);
            }
        }
    }
    let instructions = session.module.functions().into_iter().flat_map(|function| function.instructions());
    for alloca in instructions.filter(|instruction| instruction.opcode() == ir::Opcode::Alloca) {
        alloca.set_alignment(alloca.alignment().max(WORD_BYTES));
    }
}
