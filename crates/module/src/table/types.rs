//! As much of a type as the rules ask about. Both SPIR-V's types and LLVM's can be put in this form.

use crate::spirv::{Op, StorageClass};

/// What a type is or, for a vector or a cooperative matrix, what its components are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Void,
    Bool,
    Int,
    Float,
    /// A float of another encoding than IEEE 754's, such as bfloat.
    Encoded,
    Pointer,
    Struct,
    Array,
    Image,
    Sampler,
    SampledImage,
    Event,
    DeviceEvent,
    ReserveId,
    Queue,
    Pipe,
    PipeStorage,
    NamedBarrier,
    Function,
    Other,
}

impl Kind {
    pub(super) const NAMES: [&str; Self::Other as usize + 1] = [
        "void",
        "bool",
        "integer",
        "float",
        "bfloat",
        "pointer",
        "struct",
        "array",
        "image",
        "sampler",
        "sampled image",
        "event",
        "device event",
        "reservation",
        "queue",
        "pipe",
        "pipe storage",
        "named barrier",
        "function",
        "opaque value",
    ];

    /// What the instruction declares, if that does not depend on its operands.
    pub fn declared_by(op: Option<Op>) -> Self {
        match op {
            Some(Op::TypeVoid) => Self::Void,
            Some(Op::TypeBool) => Self::Bool,
            Some(Op::TypeInt) => Self::Int,
            Some(Op::TypeFloat) => Self::Float,
            Some(Op::TypePointer | Op::TypeUntypedPointerKHR) => Self::Pointer,
            Some(Op::TypeStruct) => Self::Struct,
            Some(Op::TypeArray) => Self::Array,
            Some(Op::TypeImage) => Self::Image,
            Some(Op::TypeSampler) => Self::Sampler,
            Some(Op::TypeSampledImage) => Self::SampledImage,
            Some(Op::TypeEvent) => Self::Event,
            Some(Op::TypeDeviceEvent) => Self::DeviceEvent,
            Some(Op::TypeReserveId) => Self::ReserveId,
            Some(Op::TypeQueue) => Self::Queue,
            Some(Op::TypePipe) => Self::Pipe,
            Some(Op::TypePipeStorage) => Self::PipeStorage,
            Some(Op::TypeNamedBarrier) => Self::NamedBarrier,
            Some(Op::TypeFunction) => Self::Function,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    Scalar,
    Vector(u32),
    /// A cooperative matrix.
    Matrix,
}

impl Lanes {
    pub fn count(self) -> u32 {
        if let Self::Vector(count) = self { count } else { 1 }
    }
}

/// A type, without what it may point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Equal for equal types, and for no others.
    pub identity: u32,
    pub kind: Kind,
    /// Of one component that is a number.
    pub bits: u32,
    pub lanes: Lanes,
}

impl Shape {
    pub(crate) fn has_components_of(&self, other: &Self) -> bool {
        self.kind == other.kind && self.bits == other.bits
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub shape: Shape,
    /// Of a pointer, where it is settled.
    pub storage: Option<StorageClass>,
    /// Of a pointer that has one.
    pub pointee: Option<Shape>,
}

impl Type {
    /// Stands in the slot of a missing result, and in those of operands that are no values.
    pub const VOID: Self =
        Self::plain(Shape { identity: u32::MAX, kind: Kind::Void, bits: 0, lanes: Lanes::Scalar });

    pub const fn plain(shape: Shape) -> Self {
        Self { shape, storage: None, pointee: None }
    }
}
