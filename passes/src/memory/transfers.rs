//! Lowers `llvm.memset`, `llvm.memmove` and the variants of `llvm.memcpy`. SPIR-V has only a plain copy.
//!
//! ```text
//! memset(%p, %byte, 8), align 4   →  two stores of i32
//! memset(%p, %byte, %n)           →  a loop of stores
//! memmove(%to, %from, 12)         →  a copy to a variable and a copy back
//! memmove(%to, %from, %n)         →  a loop that runs forward or backward, as the addresses demand
//! memcpy(%local, %from, %n)       →  a loop, if it is not aligned to words, which Mesa takes for granted
//! memcpy(%to, %from, 0)           →  nothing, since SPIR-V forbids a constant size of zero
//! ```

use builtins::space::{CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE, is_global};
use ir::{Instruction, IntPredicate, Opcode, Type, Value};

use crate::analysis::Callee;
use crate::analysis::Lowering;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::addresses::{alignment_at, base_of};
use crate::support::calls::argument_alignment;
use crate::support::copies::copy;
use module::{Quirk, Target};

pub(crate) const PASS: Pass = Pass {
    rewrites: "`memset`, `memmove` and the variants of `memcpy`",
    triggers: &[Trigger::Intrinsic(|site, _, lowering| match lowering {
        Lowering::Copy => !is_plain_copy(&site.config.target, site.instruction),
        _ => matches!(lowering, Lowering::Transfer),
    })],
    emulates: Emulates::All("memset and memmove, by copies or loops"),
    ..Pass::new("spirv-memory-transfers", Phase::Calls, Body::Each(rewrite))
};

/// Up to this many stores are written out instead of looped over.
const MAX_UNROLLED: u64 = 8;
/// The largest move that goes through a variable.
const MAX_BUFFERED_BYTES: u64 = 64;
/// Enough for the distance between two places in local memory.
const LOCAL_ADDRESS_BITS: u32 = 32;

/// Whether a call of the plain `llvm.memcpy` maps to OpCopyMemorySized as it is.
fn is_plain_copy(target: &Target, call: Instruction<'_>) -> bool {
    let length = call.operand(2);
    !length.is_zero()
        && length.kind() != ir::ValueKind::Undefined
        && matches!(length.ty().bits(), 32 | 64)
        && call.operand(0).ty().space() != CONSTANT
        && !needs_loop(target, call)
}

/// OpCopyMemorySized needs the capability Addresses.
fn needs_loop(target: &Target, copy: Instruction<'_>) -> bool {
    is_misaligned(target, copy) || !target.can(module::spirv::Capability::Addresses)
}

fn is_misaligned(target: &Target, copy: Instruction<'_>) -> bool {
    const WORD_BYTES: u32 = 4;
    let is_local_part =
        |at| copy.operand(at).ty().space() == LOCAL && argument_alignment(copy, at) < WORD_BYTES;
    target.has_quirk(Quirk::AlignedLocalCopies) && (0..2).any(is_local_part)
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Intrinsic(name, _)) = session.analyses.callees.called_by(call) else {
        return Ok(Rewrite::Keep);
    };
    let length = session.zext_or_trunc(call.operand(2), session.layout.size_type());
    if length.is_zero() || length.kind() == ir::ValueKind::Undefined {
        return Ok(Rewrite::Erase);
    }
    // The element-wise atomic variants have the element's size where the others have the volatile flag.
    let element_bytes = call.operand(3).as_uint().filter(|_| name.ends_with(".atomic"));
    let is_volatile = element_bytes.is_some() || !call.operand(3).is_zero();
    let transfer = Transfer { session, call, length, element_bytes, is_volatile };
    match name {
        "experimental.memset.pattern" => transfer.fill(call.operand(1), length),
        _ if name.starts_with("memset") => transfer.set(),
        "memcpy" if needs_loop(&session.config.target, call) => transfer.copy_by_loop(session.int(1).zero()),
        "memcpy" | "memcpy.inline" => _ = copy(session, call, [call.operand(0), call.operand(1)], length),
        _ => transfer.move_bytes(),
    }
    Ok(Rewrite::Erase)
}

/// Rewrites a copy as a loop of loads and stores, for passes that must see each access.
pub(crate) fn copy_by_loop<'c>(session: &Session<'c>, call: Instruction<'c>) {
    session.position_before(call);
    let length = session.zext_or_trunc(call.operand(2), session.layout.size_type());
    Transfer { session, call, length, element_bytes: None, is_volatile: !call.operand(3).is_zero() }
        .move_by_loop();
    session.module.erase(call);
}

struct Transfer<'a, 'c> {
    session: &'a Session<'c>,
    call: Instruction<'c>,
    length: Value<'c>,
    element_bytes: Option<u64>,
    is_volatile: bool,
}

impl<'c> Transfer<'_, 'c> {
    /// The widest integer that the alignment and the length allow, and how many of it there are.
    fn words(&self, alignment: u32) -> (Type<'c>, Value<'c>) {
        let known_factor = self.length.as_uint().or(self.element_bytes).unwrap_or(1);
        let bytes = alignment_at(alignment.min(8), known_factor);
        (self.session.int(8 * bytes), self.session.lshr_by(self.length, bytes.trailing_zeros()))
    }

    fn for_each_index(&self, count: Value<'c>, step: impl Fn(Value<'c>)) {
        let session = self.session;
        let run_loop = |before| {
            session.repeat_while(before, [session.size(0)], |[index]| {
                step(index);
                let next = session.add(index, session.size(1));
                ([next], session.icmp(IntPredicate::Ult, next, count))
            });
            None
        };
        match count.as_uint() {
            Some(count @ ..=MAX_UNROLLED) => (0..count).for_each(|index| step(session.size(index))),
            Some(_) => _ = run_loop(self.call),
            None => _ = session.choose(self.call, session.is_not_zero(count), run_loop, |_| None),
        }
    }

    fn element(&self, pointer: u32, ty: Type<'c>, index: Value<'c>) -> (Value<'c>, u32) {
        let alignment = alignment_at(argument_alignment(self.call, pointer), self.session.layout.size(ty));
        let base = self.call.operand(pointer);
        (if index.is_zero() { base } else { self.session.gep(ty, base, &[index], true) }, alignment)
    }

    fn store(&self, value: Value<'c>, index: Value<'c>) {
        let (address, alignment) = self.element(0, value.ty(), index);
        self.session.store(value, address, alignment).set_volatile(self.is_volatile);
    }

    fn fill(&self, pattern: Value<'c>, count: Value<'c>) {
        self.for_each_index(count, |index| self.store(pattern, index));
    }

    fn set(&self) {
        let (word, count) = self.words(argument_alignment(self.call, 0));
        let byte = self.session.zext_or_trunc(self.call.operand(1), word);
        self.fill(
            if word.bits() == 8 { byte } else { self.session.mul(byte, word.uint(u64::MAX / 0xFF)) },
            count,
        );
    }

    fn move_bytes(&self) {
        let (session, call) = (self.session, self.call);
        match self.length.as_uint() {
            Some(bytes @ ..=MAX_BUFFERED_BYTES) if !self.is_volatile => {
                let buffer = (session.variable(call.function(), session.int(8).array(bytes), 16), 16);
                session.memcpy(buffer, (call.operand(1), argument_alignment(call, 1)), self.length);
                session.memcpy((call.operand(0), argument_alignment(call, 0)), buffer, self.length);
            }
            _ => self.move_by_loop(),
        }
    }

    fn move_by_loop(&self) {
        self.copy_by_loop(self.must_run_backward());
    }

    fn copy_by_loop(&self, is_backward: Value<'c>) {
        let (session, call) = (self.session, self.call);
        let (word, count) = self.words(argument_alignment(call, 0).min(argument_alignment(call, 1)));
        let last = session.sub(count, session.size(1));
        self.for_each_index(count, |step| {
            let index = session.select(is_backward, session.sub(last, step), step);
            let (address, alignment) = self.element(1, word, index);
            let loaded = session.load(word, address, alignment);
            loaded.set_volatile(self.is_volatile);
            self.store(*loaded, index);
        });
    }

    /// Whether the destination begins above the source, in memory that both may point into.
    fn must_run_backward(&self) -> Value<'c> {
        let (session, pointers) = (self.session, [self.call.operand(0), self.call.operand(1)]);
        let is_above_in = |space| {
            let [to, from] = pointers
                .map(|pointer| session.cast(Opcode::AddrSpaceCast, pointer, session.context.pointer(space)));
            session.icmp(IntPredicate::Ugt, to, from)
        };
        let is_above_by = |distance: Type<'c>| {
            let [to, from] =
                pointers.map(|pointer| session.zext_or_trunc(session.to_bits(pointer), distance));
            session.is_negative(session.sub(from, to))
        };
        // Address space 0 may yet turn out to be generic, so only an alloca is sure to be private.
        let is_in_alloca =
            pointers.iter().any(|&pointer| base_of(pointer).operation() == Some(Opcode::Alloca));
        match pointers.map(|pointer| pointer.ty().space()) {
            [to, from] if to == from => is_above_in(to),
            [CONSTANT, _] | [_, CONSTANT] => session.int(1).zero(),
            [GENERIC, _] | [_, GENERIC] => is_above_in(GENERIC),
            [to, from] if is_global(to) && is_global(from) => is_above_in(GLOBAL),
            _ if is_in_alloca => session.int(1).zero(),
            // Devices mark a generic pointer to local memory in its upper bits.
            [PRIVATE, LOCAL] | [LOCAL, PRIVATE] => is_above_by(session.int(LOCAL_ADDRESS_BITS)),
            [PRIVATE, _] | [_, PRIVATE] => is_above_by(session.layout.size_type()),
            _ => session.int(1).zero(),
        }
    }
}
