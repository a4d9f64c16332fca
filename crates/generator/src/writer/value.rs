//! An operand, as the text of LLVM IR has it.

use std::fmt::{self, Display};

use crate::types::{Shape, Type, pointer};

/// It prints with its type.
#[derive(Clone)]
pub(crate) struct Value {
    pub(crate) ty: Type,
    pub(crate) name: String,
}

impl Value {
    pub(crate) fn new(ty: impl Into<Type>, name: impl Display) -> Self {
        Self { ty: ty.into(), name: name.to_string() }
    }

    /// A constant with `lane` in every lane.
    pub(crate) fn splat(shape: Shape, lane: impl Display) -> Self {
        match shape.is_vector() {
            true => Self::new(shape, format!("splat ({} {lane})", shape.lane())),
            false => Self::new(shape, lane),
        }
    }

    pub(crate) fn zero(ty: impl Into<Type>) -> Self {
        Self::new(ty, "zeroinitializer")
    }

    pub(crate) fn data() -> Self {
        Self::new(pointer(1), "%data")
    }

    pub(crate) fn shape(&self) -> Shape {
        self.ty.shape().expect("a scalar or a vector")
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.name)
    }
}
