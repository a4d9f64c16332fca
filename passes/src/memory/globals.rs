//! Rewrites a global whose type SPIR-V would lay out differently, or whose initializer is too long for one
//! instruction, as its bytes.
//!
//! ```text
//! @g = global { i1, i24, ptr addrspace(1) } { i1 true, i24 2, ptr addrspace(1) @h }
//! →
//! @g = global <{ [2 x i32], ptr addrspace(1) }> <{ [2 x i32] [i32 1, i32 2], ptr addrspace(1) @h }>, align 8
//! ```
//!
//! Addresses have no bytes yet, so they stay as members between the runs of words. Null and pointers that are
//! made of numbers do have bytes, and not every driver would give them the right ones.

use ir::{Global, Instruction, Opcode, Type, Value, ValueKind};
use module::limits::MAX_MEMBERS;
use module::{Diagnostic, Error};

use super::layout::storage_type;
use crate::analysis::sizes::{MAX_CONSTITUENTS, is_too_long};
use crate::analysis::{Facts, TypeFacts};
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, place_of_global};
use crate::support::addresses::{Sum, base_of};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Globals that SPIR-V would lay out differently or cannot list, to their bytes",
    triggers: &[Trigger::Variable(|session, variable| applies(&session.analyses.types, variable))],
    ..Pass::new("spirv-globals", Phase::Memory, Body::Module(run))
};

/// A longer gap between bytes becomes a member of its own, so that zeros cost nothing.
const MAX_FILLED_GAP: u64 = 256;

fn applies<'c>(types: &TypeFacts<'c>, variable: Global<'c>) -> bool {
    !types.is_laid_out(variable.value_type())
        || variable.initializer().is_some_and(|value| {
            is_too_long(types, value) || types.holds_own_null(value) || holds_computed_number(value)
        })
}

/// LLVM leaves a bitcast that changes the shape of numbers unfolded, and may route it through a vector of one lane.
/// A pointer that is made of a number needs an instruction that Mesa lacks.
fn holds_computed_number(constant: Value<'_>) -> bool {
    let base = base_of(constant);
    let number = if base.operation() == Some(Opcode::IntToPtr) { base.operand(0) } else { base };
    constant.operation() == Some(Opcode::BitCast)
        || constant.kind() == ValueKind::Expression
            && matches!(number.kind(), ValueKind::Number | ValueKind::Null)
        || constant.kind() == ValueKind::Composite && constant.operands().any(holds_computed_number)
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let variables =
        session.module.variables().into_iter().filter(|&old| applies(&session.analyses.types, old));
    Error::from_all(
        variables.filter_map(|old| Some(flatten(session, old).err()?.at(place_of_global(old)))).collect(),
    )
}

fn flatten<'c>(session: &Session<'c>, old: Global<'c>) -> Result<(), Diagnostic> {
    let ty = Some(old.value_type()).filter(|ty| ty.is_sized()).unwrap_or(session.int(8));
    let initializer = match old.initializer() {
        None => None,
        Some(value) if value.kind() == ValueKind::Undefined => Some(storage_type(session, ty).undef()),
        Some(value) if value.is_zero() => Some(storage_type(session, ty).zero()),
        Some(value) => {
            let mut image = Image { session, members: Vec::new(), bytes: Vec::new(), end: 0 };
            image.place(value, 0)?;
            Some(image.finish(session.layout.size(ty).max(1)))
        }
    };
    let new =
        old.successor(initializer.map_or_else(|| storage_type(session, ty), Value::ty), old.ty().space());
    new.set_alignment(old.alignment().unwrap_or(session.layout.alignment(ty)));
    initializer.inspect(|&value| new.set_initializer(value));
    old.replace_uses(*new);
    session.module.erase_global(old);
    Ok(())
}

/// An initializer, written from its first byte to its last.
struct Image<'a, 'c> {
    session: &'a Session<'c>,
    members: Vec<Value<'c>>,
    /// The bytes after the last member.
    bytes: Vec<u8>,
    /// The offset after the last of `bytes`.
    end: u64,
}

impl<'c> Image<'_, 'c> {
    fn place(&mut self, value: Value<'c>, offset: u64) -> Result<(), Diagnostic> {
        let (ty, layout) = (value.ty(), self.session.layout);
        let members = || (0..ty.length()).map_while(move |index| Some((index, value.member(index)?)));
        if value.is_zero() || value.kind() == ValueKind::Undefined {
            return Ok(());
        }
        if value.operation() == Some(Opcode::BitCast) {
            return self.place(value.operand(0), offset);
        }
        if ty.is_aggregate() {
            return members()
                .try_for_each(|(index, member)| self.place(member, offset + layout.offset(ty, index)));
        }
        if ty.is_vector() && value.kind() != ValueKind::Expression {
            return match ty.element().is_pointer() || ty.bits().is_multiple_of(8) {
                true => members().try_for_each(|(index, lane)| {
                    self.place(lane, offset + index * layout.store_size(ty.element()))
                }),
                false => self.place_packed(ty, members().map(|(_, lane)| lane), offset),
            };
        }
        self.skip_to(offset);
        let value = self.simplified(value);
        match value.words() {
            Some(words) => self.bytes.extend(
                words.iter().flat_map(|word| word.to_le_bytes()).take(layout.store_size(ty) as usize),
            ),
            None if self.session.analyses.types.is_laid_out(value.ty()) => {
                self.flush();
                self.members.push(value);
            }
            None => return Err(address_as(ty)),
        }
        self.end += layout.store_size(ty);
        Ok(())
    }

    /// A number for an expression that is one, and an integer for a generic pointer that becomes one.
    fn simplified(&self, value: Value<'c>) -> Value<'c> {
        let session = self.session;
        let is_tagged = session.analyses.types.of(value.ty()).contains(Facts::TAGGED_POINTER);
        let sum = (value.kind() == ValueKind::Expression).then(|| Sum::of(session.layout, value)).flatten();
        match sum.as_ref().map(|sum| (&sum.variables[..], sum.offset)) {
            Some(([], number)) => session.int(64).uint(number),
            Some((&[(variable, 1)], offset))
                if is_tagged && variable.ty().space() != builtins::space::LOCAL =>
            {
                let address = variable.constant_gep(session.int(8), &[session.size(offset)]);
                address.constant_cast(session.layout.size_type())
            }
            _ => value,
        }
    }

    /// Lanes that are no whole bytes follow each other bit by bit.
    fn place_packed(
        &mut self,
        ty: Type<'c>,
        lanes: impl Iterator<Item = Value<'c>>,
        offset: u64,
    ) -> Result<(), Diagnostic> {
        let width = ty.bits() as usize;
        let mut packed = vec![0u8; self.session.layout.store_size(ty) as usize];
        for (index, lane) in lanes.enumerate().filter(|(_, lane)| lane.kind() != ValueKind::Undefined) {
            let words = lane.words().ok_or_else(|| address_as(ty))?;
            for (bit, at) in (0..width).zip(index * width..) {
                packed[at / 8] |= ((words[bit / 64] >> (bit % 64)) as u8 & 1) << (at % 8);
            }
        }
        self.skip_to(offset);
        self.end += packed.len() as u64;
        self.bytes.extend(packed);
        Ok(())
    }

    fn skip_to(&mut self, offset: u64) {
        let gap = offset - std::mem::replace(&mut self.end, offset);
        if gap > MAX_FILLED_GAP {
            self.flush();
            self.members.push(self.session.int(8).array(gap).zero());
        } else {
            self.bytes.resize(self.bytes.len() + gap as usize, 0);
        }
    }

    /// Each constituent takes a word of the module whatever its width, so bytes go four at a time.
    fn flush(&mut self) {
        let (bytes, word) = (std::mem::take(&mut self.bytes), self.session.int(32));
        let (words, tail) = bytes.as_chunks::<4>();
        for run in words.chunks(MAX_CONSTITUENTS as usize) {
            let values: Vec<_> =
                run.iter().map(|&bytes| word.uint(u32::from_le_bytes(bytes).into())).collect();
            self.members.push(word.array(values.len() as u64).composite(&values));
        }
        self.members.extend((!tail.is_empty()).then(|| self.session.context.bytes(tail)));
    }

    fn finish(mut self, size: u64) -> Value<'c> {
        self.skip_to(size);
        self.flush();
        let pack = |members: &[Value<'c>]| {
            let types: Vec<_> = members.iter().map(|member| member.ty()).collect();
            self.session.context.structure(&types, true).composite(members)
        };
        while self.members.len() > 1 {
            self.members = self.members.chunks(MAX_MEMBERS as usize).map(pack).collect();
        }
        self.members[0]
    }
}

fn address_as(ty: Type<'_>) -> Diagnostic {
    Diagnostic::unsupported(format!("an initializer cannot hold an address as {ty}"))
        .with_help("store it as a pointer, or as an integer of 8, 16, 32 or 64 bits")
}
