//! The constraint on one operand or result, and the words in which the rows are written.

use std::fmt;

use super::types::{Kind, Lanes, Shape, Type};
use crate::spirv::StorageClass;

/// Zero for the result, and from one for the operands.
pub type Slot = usize;
pub const RESULT: Slot = 0;

/// What an operand is for, where that asks more of it than a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    /// A literal, a label, a function or a type.
    NoValue,
    /// A number that is never negative, so that a call may give it in any width.
    Count,
    Scope,
    Semantics,
    Constant,
    /// A constant power of two, or the ballot of a partitioned operation.
    Cluster,
}

/// What a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointee {
    /// The result's type.
    Result,
    /// The type in the slot [`Rule::about`].
    Value,
    /// One lane of that.
    Lane,
    /// A 32-bit integer for each lane of the result.
    Ints,
    /// A 32-bit integer.
    Word,
    Half,
    Char,
    Event,
    DeviceEvent,
    /// Any scalar or vector. It is written as the call's name says, or else as bytes.
    Any,
    /// What the pointer in the slot [`Rule::about`] points to. Both are written as for `Any`.
    Shared,
    /// What the result points to.
    Kept,
    /// Any scalar or vector, in which a stride is counted. By default it is a component of the matrix.
    Component,
    /// Anything. It is written as the call's name says.
    Named,
    /// Anything. It is written as bytes.
    Bytes,
    /// Anything. It stays as it is.
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Length {
    Any,
    Scalar,
    Vector,
    /// Bit n stands for n lanes, and a scalar has one.
    Among(u32),
    Like(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Any,
    /// The sum of some powers of two.
    Among(u32),
    OfPointer,
    Like(Slot),
    HalfOf(Slot),
    /// With the kind too.
    ComponentOf(Slot),
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// The slot whose very type this must have. Then nothing else is asked.
    pub same_as: Option<Slot>,
    /// A bit for each [`Kind`].
    kinds: u32,
    length: Length,
    width: Width,
    takes_matrix: bool,
    /// Empty for any.
    storage: &'static [StorageClass],
    pub pointee: Pointee,
    pub about: Slot,
    pub role: Role,
}

pub(super) const ANY: Rule = Rule {
    same_as: None,
    kinds: u32::MAX,
    length: Length::Any,
    width: Width::Any,
    takes_matrix: true,
    storage: &[],
    pointee: Pointee::Named,
    about: RESULT,
    role: Role::Value,
};
pub(super) const LITERAL: Rule = ANY.role(Role::NoValue);
pub(super) const VALUE: Rule = Rule { kinds: !(1 << Kind::Void as u32 | 1 << Kind::Function as u32), ..ANY };
pub(super) const VOID: Rule = one(Kind::Void);
pub(super) const BOOL: Rule = one(Kind::Bool);
pub(super) const BOOLS: Rule = BOOL.or_vector();
pub(super) const INT: Rule = one(Kind::Int);
pub(super) const INTS: Rule = INT.or_vector();
pub(super) const FLOAT: Rule = one(Kind::Float).or(Kind::Encoded);
pub(super) const FLOATS: Rule = FLOAT.or_vector();
pub(super) const NUMBER: Rule = FLOAT.or(Kind::Int);
pub(super) const NUMBERS: Rule = NUMBER.or_vector();
pub(super) const INT32: Rule = INT.bits(32);
pub(super) const COUNT: Rule = INT32.role(Role::Count);
pub(super) const SIZE: Rule = Rule { width: Width::OfPointer, ..COUNT };
pub(super) const SCOPE: Rule = INT32.role(Role::Scope);
pub(super) const SEMANTICS: Rule = INT32.role(Role::Semantics);
pub(super) const POINTER: Rule = one(Kind::Pointer);
pub(super) const IMAGE: Rule = one(Kind::Image);
pub(super) const PIPE: Rule = one(Kind::Pipe);
/// The result's type.
pub(super) const SAME: Rule = same(RESULT);

/// A scalar, or a value that has no components.
pub(super) const fn one(kind: Kind) -> Rule {
    Rule { kinds: 1 << kind as u32, length: Length::Scalar, takes_matrix: false, ..ANY }
}

pub(super) const fn same(slot: Slot) -> Rule {
    Rule { same_as: Some(slot), ..ANY }
}

impl Rule {
    pub(super) const fn or(self, kind: Kind) -> Self {
        Self { kinds: self.kinds | 1 << kind as u32, ..self }
    }

    pub(super) const fn or_vector(self) -> Self {
        Self { length: Length::Any, ..self }
    }

    pub(super) const fn or_matrix(self) -> Self {
        Self { takes_matrix: true, ..self }
    }

    pub(super) const fn vector(self) -> Self {
        Self { length: Length::Vector, ..self }
    }

    pub(super) const fn lanes(self, mut counts: &[u32]) -> Self {
        let mut set = 0;
        while let [count, rest @ ..] = counts {
            (set, counts) = (set | 1 << *count, rest);
        }
        Self { length: Length::Among(set), ..self }
    }

    pub(super) const fn lanes_of(self, slot: Slot) -> Self {
        Self { length: Length::Like(slot), takes_matrix: true, ..self }
    }

    /// One width, or several joined by `|`.
    pub(super) const fn bits(self, widths: u32) -> Self {
        Self { width: Width::Among(widths), ..self }
    }

    pub(super) const fn bits_of(self, slot: Slot) -> Self {
        Self { width: Width::Like(slot), ..self }
    }

    pub(super) const fn half_the_bits_of(self, slot: Slot) -> Self {
        Self { width: Width::HalfOf(slot), ..self }
    }

    pub(super) const fn components_of(self, slot: Slot) -> Self {
        Self { width: Width::ComponentOf(slot), ..self }
    }

    pub(super) const fn within(self, storage: &'static [StorageClass]) -> Self {
        Self { storage, ..self }
    }

    pub(super) const fn to(self, pointee: Pointee) -> Self {
        Self { pointee, ..self }
    }

    pub(super) const fn of(self, about: Slot) -> Self {
        Self { about, ..self }
    }

    pub(super) const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn takes_only(&self, kind: Kind) -> bool {
        self.kinds == 1 << kind as u32
    }

    /// The one width that it takes, if there is just one.
    pub fn fixed_bits(&self, pointer_bits: u32) -> Option<u32> {
        match self.width {
            Width::Among(bits) if bits.is_power_of_two() => Some(bits),
            Width::OfPointer => Some(pointer_bits),
            _ => None,
        }
    }

    /// Whether it takes a scalar or a vector, as the result is.
    pub(super) fn follows_result(&self) -> bool {
        self.same_as == Some(RESULT) || self.length == Length::Like(RESULT)
    }

    #[inline]
    pub(super) fn admits(&self, ty: &Type, all: &[&Type], pointer_bits: u32) -> bool {
        match self.same_as {
            Some(slot) => all.get(slot).is_none_or(|other| other.shape.identity == ty.shape.identity),
            None => {
                self.admits_shape(&ty.shape, all, pointer_bits)
                    && (ty.shape.kind != Kind::Pointer || self.admits_pointer(ty, all))
            }
        }
    }

    #[inline]
    fn admits_shape(&self, shape: &Shape, all: &[&Type], pointer_bits: u32) -> bool {
        let other = |slot: Slot| all.get(slot).map_or(shape, |other| &other.shape);
        let has_length = match (self.length, shape.lanes) {
            (Length::Like(slot), lanes) => lanes == other(slot).lanes,
            (_, Lanes::Matrix) => self.takes_matrix,
            (Length::Any, _) => true,
            (Length::Scalar, lanes) => lanes == Lanes::Scalar,
            (Length::Vector, lanes) => lanes != Lanes::Scalar,
            (Length::Among(set), lanes) => set.checked_shr(lanes.count()).is_some_and(|rest| rest & 1 != 0),
        };
        let has_width = match self.width {
            Width::Any => true,
            Width::Among(widths) => shape.bits.is_power_of_two() && widths & shape.bits != 0,
            Width::OfPointer => shape.bits == pointer_bits,
            Width::Like(slot) => shape.bits == other(slot).bits,
            Width::HalfOf(slot) => shape.bits * 2 == other(slot).bits,
            Width::ComponentOf(slot) => shape.has_components_of(other(slot)),
        };
        self.kinds >> shape.kind as u32 & 1 != 0 && has_length && has_width
    }

    fn admits_pointer(&self, ty: &Type, all: &[&Type]) -> bool {
        if !self.storage.is_empty() && ty.storage.is_some_and(|class| !self.storage.contains(&class)) {
            return false;
        }
        let (Some(held), Some(about)) = (&ty.pointee, all.get(self.about)) else { return true };
        let is = |kind, bits| held.kind == kind && held.bits == bits;
        let is_scalar = held.lanes == Lanes::Scalar;
        match self.pointee {
            Pointee::Result | Pointee::Value => held.identity == about.shape.identity,
            Pointee::Lane => is_scalar && held.has_components_of(&about.shape),
            Pointee::Ints => is(Kind::Int, 32) && held.lanes == about.shape.lanes,
            Pointee::Word => is_scalar && is(Kind::Int, 32),
            Pointee::Half => is_scalar && is(Kind::Float, 16),
            Pointee::Char => held.kind == Kind::Array || is_scalar && is(Kind::Int, 8),
            Pointee::Event => held.kind == Kind::Event,
            Pointee::DeviceEvent => held.kind == Kind::DeviceEvent,
            Pointee::Any | Pointee::Component => NUMBERS.admits_shape(held, &[], 0),
            Pointee::Shared | Pointee::Kept => about.pointee.is_none_or(|own| own.identity == held.identity),
            Pointee::Named | Pointee::Bytes | Pointee::Free => true,
        }
    }
}

pub(super) fn slot_name(slot: Slot) -> String {
    if slot == RESULT { "the result".into() } else { format!("operand {slot}") }
}

fn set_bits(set: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS).filter(move |bit| set >> bit & 1 != 0)
}

fn alternatives(items: impl Iterator<Item = impl ToString>) -> String {
    let mut items: Vec<_> = items.map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}

/// Completes "the result must be".
impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(slot) = self.same_as {
            return write!(out, "of the type of {}", slot_name(slot));
        }
        if self.takes_only(Kind::Void) {
            return out.write_str("void");
        }
        let named = set_bits(self.kinds).filter(|&kind| kind != Kind::Encoded as u32);
        let kinds = match self.kinds & VALUE.kinds == VALUE.kinds {
            true => "value".into(),
            false => alternatives(named.filter_map(|kind| Kind::NAMES.get(kind as usize))),
        };
        write!(out, "{} {kinds}", if kinds.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })?;
        match self.width {
            Width::Any => Ok(()),
            Width::Among(widths) => {
                write!(out, " of {} bits", alternatives(set_bits(widths).map(|bit| 1 << bit)))
            }
            Width::OfPointer => write!(out, " as wide as a pointer"),
            Width::Like(slot) => write!(out, " as wide as a lane of {}", slot_name(slot)),
            Width::HalfOf(slot) => write!(out, " half as wide as a lane of {}", slot_name(slot)),
            Width::ComponentOf(slot) => write!(out, " like a lane of {}", slot_name(slot)),
        }?;
        match self.length {
            Length::Scalar => Ok(()),
            Length::Any if self.kinds & VALUE.kinds == VALUE.kinds => Ok(()),
            Length::Any => write!(out, ", or a vector of them"),
            Length::Vector => write!(out, " in each lane of a vector"),
            Length::Among(set) => write!(out, " in each of {} lanes", alternatives(set_bits(set))),
            Length::Like(slot) => write!(out, " for each lane of {}", slot_name(slot)),
        }?;
        let about = slot_name(self.about);
        match self.pointee {
            Pointee::Result | Pointee::Value => write!(out, " to the type of {about}"),
            Pointee::Lane => write!(out, " to a lane of {about}"),
            Pointee::Ints => write!(out, " to a 32-bit integer for each lane of {about}"),
            Pointee::Word => write!(out, " to a 32-bit integer"),
            Pointee::Half => write!(out, " to half"),
            Pointee::Char => write!(out, " to characters"),
            Pointee::Event | Pointee::DeviceEvent => write!(out, " to events"),
            Pointee::Any | Pointee::Component => write!(out, " to numbers"),
            Pointee::Shared | Pointee::Kept => write!(out, " to the same type as {about}"),
            Pointee::Named | Pointee::Bytes | Pointee::Free => Ok(()),
        }?;
        if !self.storage.is_empty() {
            let classes = alternatives(self.storage.iter().map(|class| format!("{class:?}")));
            write!(out, " in the storage class {classes}")?;
        }
        Ok(())
    }
}
