//! What the built-in functions of OpenCL C mean in SPIR-V.

pub mod atomics;
pub mod groups;
pub mod images;
pub mod math;
pub mod memory;

use module::spirv::{Op, OpenclStd100Op as Std};

use crate::Number;
use crate::friendly::Conversion;
use crate::variables::{VARIABLES, Variable};

/// One instruction for each kind of operand that a name is overloaded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByType<T> {
    pub signed: T,
    pub unsigned: T,
    pub float: T,
}

impl<T: Copy + PartialEq> ByType<T> {
    pub const fn new(signed: T, unsigned: T, float: T) -> Self {
        Self { signed, unsigned, float }
    }

    pub const fn all(only: T) -> Self {
        Self::new(only, only, only)
    }

    pub fn pick(&self, number: Number) -> T {
        match number {
            Number::Signed(_) => self.signed,
            Number::Unsigned(_) | Number::Bool => self.unsigned,
            Number::Float(_) | Number::BFloat => self.float,
        }
    }

    pub fn contains(&self, wanted: T) -> bool {
        [self.signed, self.unsigned, self.float].contains(&wanted)
    }
}

/// A built-in function, by family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    WorkItem(&'static Variable),
    /// An OpenCL.std instruction with the same operands, but for scalars that must be widened to vectors.
    Extended(ByType<Std>),
    /// A test whose answer is 1 for a scalar and all ones in a vector's lane.
    Relational(Op),
    /// `any` and `all`, over the top bit of each lane.
    TopBits(Op),
    Dot,
    BitField(Op),
    Convert {
        to: Number,
        conversion: Conversion,
    },
    VectorAccess(memory::VectorAccess),
    Memory(memory::Function),
    Atomic(atomics::Atomic),
    Image(images::Function),
    Group(groups::Group),
}

impl Builtin {
    /// Reads a demangled name.
    pub fn named(name: &str) -> Option<Self> {
        (VARIABLES.iter().find(|row| row.opencl == name).map(Self::WorkItem))
            .or_else(|| math::named(name))
            .or_else(|| memory::named(name))
            .or_else(|| atomics::named(name).map(Self::Atomic))
            .or_else(|| find(&images::FUNCTIONS, name).map(Self::Image))
            .or_else(|| groups::named(name).map(Self::Group))
    }

    /// Reads a name that clang leaves unmangled.
    pub fn unmangled(name: &str) -> Option<Self> {
        match name {
            "printf" => Some(Self::Extended(ByType::all(Std::printf))),
            _ => name.strip_prefix("__").filter(|name| name.starts_with("to_")).and_then(memory::named),
        }
    }
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}
