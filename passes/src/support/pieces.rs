//! One load or store, as several of its parts.

use ir::{Instruction, Type, Value};

use super::addresses::alignment_at;
use crate::session::{Session, carry};

/// The parts of one load or store.
pub(crate) struct Access<'a, 'c> {
    session: &'a Session<'c>,
    whole: Instruction<'c>,
    address: Value<'c>,
    alignment: u32,
    is_volatile: bool,
}

impl<'a, 'c> Access<'a, 'c> {
    pub(crate) fn of(session: &'a Session<'c>, access: Instruction<'c>) -> Self {
        Self {
            session,
            whole: access,
            address: access.address(),
            alignment: access.alignment(),
            is_volatile: access.is_volatile(),
        }
    }

    pub(crate) fn load(&self, ty: Type<'c>, offset: u64) -> Value<'c> {
        self.piece(offset, |address, alignment| self.session.load(ty, address, alignment))
    }

    pub(crate) fn store(&self, value: Value<'c>, offset: u64) -> Value<'c> {
        self.piece(offset, |address, alignment| self.session.store(value, address, alignment))
    }

    fn piece(&self, offset: u64, build: impl FnOnce(Value<'c>, u32) -> Instruction<'c>) -> Value<'c> {
        let piece = build(self.session.offset_by(self.address, offset), alignment_at(self.alignment, offset));
        piece.set_volatile(self.is_volatile);
        carry::to_piece(self.session, self.whole, piece);
        *piece
    }
}
