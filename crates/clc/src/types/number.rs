//! Scalars and vectors.
//!
//! Every integer is held unsigned, so that it wraps, and is cast where an instruction is signed. OpenCL C has
//! no vectors of `bool`: they are vectors of `char`, with all ones for true as its comparisons give.

use std::fmt;

use builtins::Number;

use crate::syntax::{grouped, primary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    Integer,
    /// Only within expressions.
    Signed,
    Float,
}

impl Kind {
    pub fn described(self) -> &'static str {
        match self {
            Self::Bool => "boolean",
            Self::Integer | Self::Signed => "integer",
            Self::Float => "floating-point",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Num {
    pub kind: Kind,
    pub bits: u8,
    pub lanes: u8,
}

impl Num {
    pub const BOOL: Self = Self { kind: Kind::Bool, bits: 8, lanes: 1 };
    pub const UCHAR: Self = Self::integer(8);
    pub const UINT: Self = Self::integer(32);
    pub const ULONG: Self = Self::integer(64);
    pub const INT: Self = Self::UINT.with_kind(Kind::Signed);
    pub const FLOAT: Self = Self::UINT.with_kind(Kind::Float);
    pub const HALF: Self = Self::integer(16).with_kind(Kind::Float);

    pub const fn integer(bits: u8) -> Self {
        Self { kind: Kind::Integer, bits, lanes: 1 }
    }

    pub const fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn with_lanes(self, lanes: u8) -> Self {
        Self { lanes, ..self }
    }

    pub fn with_bits(self, bits: u8) -> Self {
        Self { bits, ..self }
    }

    pub fn signed(self) -> Self {
        self.with_kind(Kind::Signed)
    }

    pub fn signed_if(self, is_signed: bool) -> Self {
        if is_signed { self.signed() } else { self }
    }

    pub fn unsigned(self) -> Self {
        self.with_kind(Kind::Integer)
    }

    pub fn lane(self) -> Self {
        self.with_lanes(1)
    }

    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    /// What ends the names of types and functions for this many lanes.
    pub fn lane_suffix(self) -> String {
        if self.is_vector() { self.lanes.to_string() } else { String::new() }
    }

    /// Three lanes take the room of four.
    pub fn size(self) -> u64 {
        u64::from(self.bits / 8) * u64::from(self.lanes.next_power_of_two())
    }

    pub fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn sign_extend(self, bits: u64) -> i64 {
        (bits << (64 - self.bits)) as i64 >> (64 - self.bits)
    }

    /// The type in which memory holds one lane.
    pub fn stored_lane(self) -> Self {
        self.lane().signed_if(self.kind == Kind::Bool)
    }

    /// `value`, of this type, with the same bits as `to`.
    pub fn reinterpret(self, value: &str, to: Self) -> String {
        match (self.kind, to.kind) {
            _ if self == to => value.into(),
            (Kind::Integer | Kind::Signed, Kind::Integer | Kind::Signed) if self.lanes + to.lanes == 2 => {
                format!("({to}){}", grouped(value))
            }
            _ => format!("as_{to}({value})"),
        }
    }

    pub fn as_signed(self, value: &str) -> String {
        self.reinterpret(value, self.signed())
    }

    /// `value`, of this type, with the same value as `to`.
    pub fn convert(self, value: &str, to: Self) -> String {
        match to.is_vector() {
            _ if self == to => value.into(),
            true => format!("convert_{to}({value})"),
            false => format!("({to}){}", grouped(value)),
        }
    }

    /// A value of this type with the scalar `lane` in every lane.
    pub fn splat(self, lane: &str) -> String {
        format!("({self})({lane})")
    }

    /// A value of this type from the text of its lanes.
    pub fn gather(self, lanes: impl IntoIterator<Item = String>) -> String {
        let lanes = lanes.into_iter().collect::<Vec<_>>().join(", ");
        if self.is_vector() { self.splat(&lanes) } else { lanes }
    }

    /// One lane of `value`, which has this type.
    pub fn component(self, value: &str, index: u8) -> String {
        if self.is_vector() { format!("{}.s{index:x}", primary(value)) } else { value.into() }
    }

    /// The scalar `value` as a vector of this type holds it.
    pub fn lane_from_scalar(self, value: &str) -> String {
        if self.kind == Kind::Bool && self.is_vector() {
            format!("(char)-{}", primary(value))
        } else {
            value.into()
        }
    }
}

impl fmt::Display for Num {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = self.bits.into();
        let lane = match self.kind {
            Kind::Bool if !self.is_vector() => Number::Bool,
            Kind::Bool | Kind::Signed => Number::Signed(bits),
            Kind::Integer => Number::Unsigned(bits),
            Kind::Float => Number::Float(bits),
        };
        out.write_str(lane.name().ok_or(fmt::Error)?)?;
        if self.is_vector() { write!(out, "{}", self.lanes) } else { Ok(()) }
    }
}
