//! LLVM's types.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    /// In this address space. It points into the table at the start of a program's memory.
    Pointer(u32),
}

pub(crate) const FLOATS: [Scalar; 4] = [Scalar::Half, Scalar::BFloat, Scalar::Float, Scalar::Double];

/// A scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) scalar: Scalar,
    pub(crate) length: Option<u32>,
}

pub(crate) const fn int(bits: u32) -> Shape {
    Shape { scalar: Scalar::Int(bits), length: None }
}

pub(crate) const fn pointer(space: u32) -> Shape {
    Shape { scalar: Scalar::Pointer(space), length: None }
}

impl Shape {
    pub(crate) fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Int(bits) => bits,
            Scalar::Half | Scalar::BFloat => 16,
            Scalar::Float => 32,
            Scalar::Double | Scalar::Pointer(_) => 64,
        }
    }

    /// Zero unless it is a float.
    pub(crate) fn fraction_bits(self) -> u32 {
        match self.scalar {
            Scalar::Half => 10,
            Scalar::BFloat => 7,
            Scalar::Float => 23,
            Scalar::Double => 52,
            Scalar::Int(_) | Scalar::Pointer(_) => 0,
        }
    }

    pub(crate) fn lanes(self) -> u32 {
        self.length.unwrap_or(1)
    }

    /// The bytes that a store writes.
    pub(crate) fn bytes(self) -> u32 {
        (self.bits() * self.lanes()).div_ceil(8)
    }

    pub(crate) fn is_int(self) -> bool {
        matches!(self.scalar, Scalar::Int(_))
    }

    pub(crate) fn is_float(self) -> bool {
        FLOATS.contains(&self.scalar)
    }

    pub(crate) fn is_pointer(self) -> bool {
        matches!(self.scalar, Scalar::Pointer(_))
    }

    pub(crate) fn is_vector(self) -> bool {
        self.length.is_some()
    }

    pub(crate) fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub(crate) fn with_int(self, bits: u32) -> Self {
        self.with(Scalar::Int(bits))
    }

    pub(crate) fn as_int(self) -> Self {
        self.with_int(self.bits())
    }

    pub(crate) fn mask(self) -> Self {
        self.with_int(1)
    }

    pub(crate) fn lane(self) -> Self {
        Self { length: None, ..self }
    }

    pub(crate) fn vector(self, length: u32) -> Self {
        Self { length: Some(length), ..self }
    }

    /// The integers of whole bytes that stand for it in a program's memory. A pointer goes as its offset.
    pub(crate) fn carrier(self) -> Self {
        self.with_int(if self.is_pointer() { 8 } else { self.bits().next_multiple_of(8) })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Plain(Shape),
    Array(u32, Box<Type>),
    Struct { members: Vec<Type>, is_packed: bool },
}

impl Type {
    pub(crate) fn structure(members: impl IntoIterator<Item = impl Into<Type>>) -> Self {
        Self::Struct { members: members.into_iter().map(Into::into).collect(), is_packed: false }
    }

    pub(crate) fn shape(&self) -> Option<Shape> {
        if let Self::Plain(shape) = self { Some(*shape) } else { None }
    }

    pub(crate) fn members(&self) -> Vec<Type> {
        match self {
            Self::Plain(_) => Vec::new(),
            Self::Array(length, element) => vec![(**element).clone(); *length as usize],
            Self::Struct { members, .. } => members.clone(),
        }
    }

    /// The scalars and vectors in it, each with its indices.
    pub(crate) fn leaves(&self) -> Vec<(Vec<u32>, Shape)> {
        let inside = |(index, member): (u32, Type)| {
            member.leaves().into_iter().map(move |(path, leaf)| ([vec![index], path].concat(), leaf))
        };
        match self.shape() {
            Some(shape) => vec![(Vec::new(), shape)],
            None => (0..).zip(self.members()).flat_map(inside).collect(),
        }
    }

    /// LLVM's x86 back end loads a vector that it widens as if each lane began a byte, if the whole ends on one.
    /// The language reference packs the lanes.
    pub(crate) fn suits_host_memory(&self) -> bool {
        self.leaves().iter().all(|(_, leaf)| {
            leaf.bits().is_multiple_of(8)
                || leaf.lanes().is_power_of_two()
                || !(leaf.bits() * leaf.lanes()).is_multiple_of(8)
        })
    }

    pub(crate) fn has_pointers(&self) -> bool {
        self.leaves().iter().any(|leaf| leaf.1.is_pointer())
    }
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Self {
        Self::Plain(shape)
    }
}

impl From<&Type> for Type {
    fn from(ty: &Type) -> Self {
        ty.clone()
    }
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.length, self.scalar) {
            (Some(length), _) => write!(out, "<{length} x {}>", self.lane()),
            (_, Scalar::Int(bits)) => write!(out, "i{bits}"),
            (_, Scalar::Pointer(0)) => write!(out, "ptr"),
            (_, Scalar::Pointer(space)) => write!(out, "ptr addrspace({space})"),
            (_, float) => write!(out, "{}", format!("{float:?}").to_lowercase()),
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(shape) => shape.fmt(out),
            Self::Array(length, element) => write!(out, "[{length} x {element}]"),
            Self::Struct { members, is_packed: false } => write!(out, "{{ {} }}", list(members)),
            Self::Struct { members, is_packed: true } => write!(out, "<{{ {} }}>", list(members)),
        }
    }
}
