//! Where the parts of a frame lie.
//!
//! A frame opens with its head, which the caller writes: where to go on, the caller's frame, room for the result, and
//! the arguments. The function's variables follow, and the values that must outlast its calls.

use ir::{Function, Slot, Type, Value};
use module::Diagnostic;

use super::invariants::Invariant;
use crate::analysis::Facts;
use crate::session::Session;
use crate::support::addresses::alignment_at;

/// A part of a frame.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) offset: u64,
    pub(super) alignment: u32,
}

/// The number of the place at which the frame's function goes on.
pub(super) const STATE: Field = Field { offset: 0, alignment: 4 };
/// The offset of the caller's frame.
pub(super) const CALLER: Field = Field { offset: 4, alignment: 4 };

impl Field {
    pub(super) fn address<'c>(self, session: &Session<'c>, frame: Value<'c>) -> Value<'c> {
        session.offset_by(frame, self.offset)
    }

    pub(super) fn load<'c>(self, session: &Session<'c>, frame: Value<'c>, ty: Type<'c>) -> Value<'c> {
        *session.load(ty, self.address(session, frame), alignment_at(self.alignment, self.offset))
    }

    pub(super) fn store<'c>(self, session: &Session<'c>, frame: Value<'c>, value: Value<'c>) {
        session.store(value, self.address(session, frame), alignment_at(self.alignment, self.offset));
    }
}

/// The room that a frame takes so far.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) bytes: u64,
    pub(super) alignment: u32,
}

impl Extent {
    pub(super) fn add_bytes(&mut self, bytes: u64, alignment: u32) -> Field {
        // A frame that is this large fits no stack, so nothing is ever written there.
        let offset = self.bytes.min(1 << 31).next_multiple_of(alignment.into());
        *self = Self { bytes: offset.saturating_add(bytes), alignment: self.alignment.max(alignment) };
        Field { offset, alignment }
    }

    pub(super) fn add<'c>(&mut self, session: &Session<'c>, ty: Type<'c>) -> Result<Field, Diagnostic> {
        check_storable(session, ty)?;
        Ok(self.add_bytes(session.layout.size(ty), session.layout.alignment(ty)))
    }
}

pub(super) fn check_storable<'c>(session: &Session<'c>, ty: Type<'c>) -> Result<(), Diagnostic> {
    match ty.is_sized() && !session.analyses.types.of(ty).contains(Facts::HANDLE) {
        true => Ok(()),
        false => Err(Diagnostic::unsupported(format!("a recursion cannot keep a {ty} on its stack"))
            .with_help("pass it unchanged to each recursive call")),
    }
}

/// How a function gets a parameter.
#[derive(Clone, Copy)]
pub(super) enum Passed {
    /// As the invariant with this number.
    Unchanged(usize),
    Value(Field),
    /// `byval`, with so many bytes.
    Copy(Field, u64),
}

pub(super) struct Head {
    pub(super) result: Option<Field>,
    /// All but the top of the stack, which is where the frame ends.
    pub(super) parameters: Vec<Passed>,
    pub(super) extent: Extent,
}

impl Head {
    pub(super) fn of<'c>(
        session: &Session<'c>,
        function: Function<'c>,
        invariants: &[Invariant<'c>],
    ) -> Result<Self, Diagnostic> {
        let (mut extent, mut types) = (Extent { bytes: 8, alignment: 4 }, function.signature().parameters());
        let result = Some(function.signature().result()).filter(|ty| !ty.is_void());
        let result = result.map(|ty| extent.add(session, ty)).transpose()?;
        types.pop();
        let passed = |(position, ty)| {
            let stated = |name| function.attribute(Slot::Parameter(position), name);
            if let Some(number) = invariants.iter().position(|invariant| invariant[&function] == position) {
                return Ok(Passed::Unchanged(number));
            }
            let Some(copied) = stated("byval").and_then(ir::Attribute::ty) else {
                return extent.add(session, ty).map(Passed::Value);
            };
            let asked =
                stated("align").and_then(ir::Attribute::number).map_or(1, |bytes| bytes.min(1 << 30) as u32);
            let (bytes, alignment) =
                (session.layout.size(copied), session.layout.alignment(copied).max(asked));
            Ok(Passed::Copy(extent.add_bytes(bytes, alignment), bytes))
        };
        let parameters = (0..).zip(types).map(passed).collect::<Result<_, _>>()?;
        Ok(Self { result, parameters, extent })
    }
}
