//! Has `printf` append its arguments to a buffer, from which the host prints.
//!
//! ```text
//! __spirv_ocl_printf(@"%d %s", i32 %n, @"ok")   →   %at = atomicrmw add ptr addrspace(1) %buffer, i32 3
//!                                                   if there is room: store 2, %n and 1 at word 1 + %at
//! ```
//!
//! The records are those of NonSemantic.ClspvReflection, "PrintfInfo". A text is known by its id.

use builtins::friendly::Friendly;
use builtins::space::GLOBAL;
use builtins::vulkan::{Call, PRINTED_TEXTS, PRINTING_BYTES};
use ir::{Instruction, IntPredicate, Metadata, Value};
use module::spirv::{MemorySemantics, Op, OpenclStd100Op as Std, Scope};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use crate::builtin_calls::printf::choices::Literal;
use crate::builtin_calls::printf::format::conversions;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, place_of};

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: `printf`, to records in a buffer",
    triggers: &[Trigger::Friendly(|_, meaning| matches!(meaning, Friendly::Extended(Std::printf)))],
    ..super::pass("spirv-vulkan-printing", Phase::Calls, Body::All(run))
};

const WORD_BYTES: u64 = 4;

struct Texts<'a, 'c> {
    session: &'a Session<'c>,
    ids: FxHashMap<Metadata<'c>, u32>,
    count: u32,
}

fn run<'c>(session: &Session<'c>, calls: &[Instruction<'c>]) -> Result<(), Error> {
    let known = session.module.named_metadata(PRINTED_TEXTS).unwrap_or_default();
    let mut texts = Texts { session, count: known.len() as u32, ids: known.into_iter().zip(1..).collect() };
    for &call in calls {
        session.position_before(call);
        let record = texts.record(&call.arguments()).map_err(|fault| fault.at(place_of(call)))?;
        let status = append(session, call, &record);
        session.replace(call, session.sext_or_trunc(status, call.ty()));
    }
    Ok(())
}

impl<'c> Texts<'_, 'c> {
    /// The values that stand for a call in the buffer.
    fn record(&mut self, arguments: &[Value<'c>]) -> Result<Vec<Value<'c>>, Diagnostic> {
        let (session, format) = (self.session, self.literal(arguments[0])?);
        let mut record = arguments.to_vec();
        for string in conversions(&format).into_iter().filter(|own| own.letter == b's') {
            if let Some(argument) = record.get_mut(string.argument).filter(|given| given.ty().is_pointer()) {
                *argument = self.id(&self.literal(*argument)?, &[]);
            }
        }
        for value in record[1..].iter_mut().filter(|value| !value.ty().is_vector()) {
            match value.ty() {
                ty if ty.is_pointer() => *value = session.to_bits(*value),
                ty if ty.is_int() && ty.bits() < 32 => {
                    *value = session.zext_or_trunc(*value, session.int(32))
                }
                _ => {}
            }
        }
        let sizes: Vec<_> = record[1..].iter().map(|&value| room_for(session, value)).collect();
        record[0] = self.id(&format, &sizes);
        Ok(record)
    }

    fn literal(&self, pointer: Value<'c>) -> Result<Vec<u8>, Diagnostic> {
        Literal::at(self.session, pointer).map(Literal::bytes).ok_or_else(|| {
            Diagnostic::unsupported("on Vulkan, __spirv_ocl_printf takes only constant strings")
                .with_help("call printf instead")
        })
    }

    fn id(&mut self, text: &[u8], sizes: &[u64]) -> Value<'c> {
        let session = self.session;
        let text = session.context.metadata_string(&String::from_utf8_lossy(text));
        let sizes = sizes.iter().map(|&bytes| Metadata::of(session.int(32).uint(bytes)));
        let node = session.context.metadata_node(&[text].into_iter().chain(sizes).collect::<Vec<_>>());
        session.i32(*self.ids.entry(node).or_insert_with(|| {
            session.module.add_named_metadata(PRINTED_TEXTS, &[node]);
            self.count += 1;
            self.count
        }))
    }
}

fn room_for<'c>(session: &Session<'c>, value: Value<'c>) -> u64 {
    session.layout.size(value.ty()).next_multiple_of(WORD_BYTES)
}

/// Gives 0, or -1 if the buffer is full.
fn append<'c>(session: &Session<'c>, before: Instruction<'c>, record: &[Value<'c>]) -> Value<'c> {
    let (word, bytes) = (session.int(32), record.iter().map(|&value| room_for(session, value)).sum::<u64>());
    let buffer = session.vulkan(Call::PrintingBuffer, session.context.pointer(GLOBAL), &[], &[]);
    let relaxed = [buffer, session.i32(Scope::Device as u32), session.i32(MemorySemantics::RELAXED.bits())];
    let (words, capacity) = (word.uint(bytes / WORD_BYTES), u64::from(PRINTING_BYTES) / WORD_BYTES);
    let start = session.spirv_on(Op::AtomicIAdd, word, word, &[&relaxed[..], &[words]].concat());
    let has_room =
        session.icmp(IntPredicate::Ult, start, word.uint(capacity.saturating_sub(bytes / WORD_BYTES)));
    let write = |_| {
        let (first, mut offset) = (session.gep(word, buffer, &[start], false), WORD_BYTES);
        for &value in record {
            session.store(value, session.offset_by(first, offset), WORD_BYTES as u32);
            offset += room_for(session, value);
        }
        Some(word.zero())
    };
    // The count is held down, or enough calls would wrap it round to the start.
    let give_up = |_| {
        session.spirv_on(Op::AtomicUMin, word, word, &[&relaxed[..], &[word.uint(capacity)]].concat());
        Some(word.int(-1))
    };
    session.choose(before, has_room, write, give_up).unwrap_or(word.zero())
}
