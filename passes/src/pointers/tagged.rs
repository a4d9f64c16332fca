//! Makes integers of the generic pointers that are left, for a target that has none.
//!
//! ```text
//! addrspacecast ptr addrspace(1) %p to ptr addrspace(4)   →   ptrtoint %p
//! addrspacecast ptr addrspace(3) %p to ptr addrspace(4)   →   ptrtoint %p + LOCAL_ZERO, or 0 if %p is null
//! ```
//!
//! An address in global memory stays as it is, so the host can write one. The others are moved to ranges that no
//! 64-bit device gives to global memory, and the top four bits tell them apart. By now `generic_accesses` has turned
//! every access into a branch on those.

use builtins::friendly::Friendly;
use builtins::space::{GENERIC, GLOBAL, LOCAL, PRIVATE};
use ir::{Instruction, IntPredicate, Opcode, Type, Value};
use module::spirv::{Capability, Op};
use module::{Diagnostic, Error};

use super::narrowing::memory_of;
use crate::analysis::Callee;
use crate::analysis::Facts;
use crate::analysis::spaces::is_generic;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::addresses::base_of;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Generic pointers, to tagged integers, if the target has none",
    triggers: &[Trigger::Type(Facts::TAGGED_POINTER)],
    emulates: Emulates::Type(Facts::TAGGED_POINTER, "generic pointers, as tagged integers"),
    ..Pass::new("spirv-tagged-pointers", Phase::Values, Body::Module(run))
};

const TAG_SHIFT: u32 = 60;
/// Where address 0 of each space goes: in the middle of its range, so that one just below it keeps its tag.
const PRIVATE_ZERO: u64 = 0x58 << 56;
const LOCAL_ZERO: u64 = 0x68 << 56;

fn zero_of(space: u32) -> u64 {
    match space {
        PRIVATE => PRIVATE_ZERO,
        LOCAL => LOCAL_ZERO,
        _ => 0,
    }
}

/// Whether a tagged pointer is in `space`.
pub(super) fn is_in<'c>(session: &Session<'c>, bits: Value<'c>, space: u32) -> Value<'c> {
    match zero_of(space) {
        0 => session.not(session.or(is_in(session, bits, PRIVATE), is_in(session, bits, LOCAL))),
        zero => {
            session.icmp(IntPredicate::Eq, session.lshr_by(bits, TAG_SHIFT), session.size(zero >> TAG_SHIFT))
        }
    }
}

/// A tagged pointer that is in the space of `to`, and is not null.
pub(super) fn untagged<'c>(session: &Session<'c>, bits: Value<'c>, to: Type<'c>) -> Value<'c> {
    session.bits_as(session.sub(bits, session.size(zero_of(to.space()))), to)
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    retype(session, &Tagged(session), work)
}

struct Tagged<'a, 'c>(&'a Session<'c>);

impl<'c> Tagged<'_, 'c> {
    fn tag(&self, pointer: Value<'c>) -> Value<'c> {
        let (session, zero) = (self.0, zero_of(pointer.ty().space()));
        let (bits, base) = (session.to_bits(pointer), base_of(pointer));
        let moved = session.add(bits, session.size(zero));
        match zero == 0 || base.operation() == Some(Opcode::Alloca) || base.as_global().is_some() {
            true => moved,
            false => session.select(session.is_zero(bits), bits, moved),
        }
    }

    /// Null for a pointer into another space.
    fn untag(&self, bits: Value<'c>, to: Type<'c>) -> Value<'c> {
        let session = self.0;
        session.select(is_in(session, bits, to.space()), untagged(session, bits, to), to.zero())
    }
}

impl<'c> Retyping<'c> for Tagged<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        (is_generic(ty) && self.0.analyses.types.tags_pointers).then(|| self.0.layout.size_type())
    }

    /// Expressions have become instructions, so this is the address of a function, which is in no memory.
    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c> {
        constant.constant_cast(to)
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        let session = self.0;
        Ok(Some(match (old.opcode(), session.analyses.callees.called_by(old)) {
            (Opcode::AddrSpaceCast, _) if old.ty().space() == GENERIC => self.tag(operands[0]),
            (Opcode::AddrSpaceCast, _) if zero_of(to.space()) == 0 => session.bits_as(operands[0], to),
            (Opcode::AddrSpaceCast, _) => self.untag(operands[0], to),
            (Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr, _) => {
                session.zext_or_trunc(operands[0], to)
            }
            (Opcode::GetElementPtr, _) => session.add(operands[0], session.byte_offset(old)),
            (_, None | Some(Callee::Ordinary)) => return Ok(None),
            (_, Some(Callee::Friendly(Friendly::Core { form, .. }, _))) => match form.opcode.op() {
                Some(Op::GenericCastToPtrExplicit | Op::GenericCastToPtr) => self.untag(operands[0], to),
                Some(Op::PtrCastToGeneric) => self.tag(operands[0]),
                Some(Op::GenericPtrMemSemantics) => {
                    let [local, other] = [LOCAL, GLOBAL].map(|space| to.uint(memory_of(space).bits().into()));
                    session.select(is_in(session, operands[0], LOCAL), local, other)
                }
                _ => return Err(needs_generic(session, &format!("Op{}", form.name))),
            },
            _ => return Err(needs_generic(session, "this built-in function")),
        }))
    }
}

fn needs_generic(session: &Session<'_>, what: &str) -> Diagnostic {
    session.config.target.lacks(what, Capability::GenericPointer as u32)
}
