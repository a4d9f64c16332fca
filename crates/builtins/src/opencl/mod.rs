//! What the built-in functions of OpenCL C mean in SPIR-V.

pub mod atomics;
pub mod enqueue;
pub mod groups;
pub mod images;
pub mod intel;
pub mod math;
pub mod memory;
pub mod motion;
pub mod pipes;

use module::spirv::{Op, OpenclStd100Op as Std, Scope};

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
    /// `dot`, on floats or on four 8-bit integers.
    Dot,
    /// The other functions of cl_khr_integer_dot_product. A packed one has its operands' signs in its name.
    IntegerDot {
        packed_signs: Option<[bool; 2]>,
        accumulates: bool,
    },
    /// An instruction whose operands are the arguments, after the scope if there is one.
    Direct {
        op: Op,
        scope: Option<Scope>,
    },
    /// `ndrange_1D` and its kin, by their dimensions.
    Range(u32),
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
    Intel(intel::Function),
}

impl Builtin {
    /// Reads a demangled name.
    pub fn named(name: &str) -> Option<Self> {
        (VARIABLES.iter().find(|row| row.opencl == name && !name.is_empty()).map(Self::WorkItem))
            .or_else(|| math::named(name))
            .or_else(|| memory::named(name))
            .or_else(|| atomics::named(name).map(Self::Atomic))
            .or_else(|| find(&images::FUNCTIONS, name).map(Self::Image))
            .or_else(|| enqueue::named(name))
            .or_else(|| direct(name))
            .or_else(|| intel::named(name))
            .or_else(|| groups::named(name).map(Self::Group))
    }

    /// Reads a name that clang leaves unmangled.
    pub fn unmangled(name: &str) -> Option<Self> {
        match name {
            "printf" => Some(Self::Extended(ByType::all(Std::printf))),
            _ if name.starts_with("__to_") => memory::named(&name[2..]),
            _ => pipes::unmangled(name.strip_prefix("__")?),
        }
    }
}

/// The endings of the `clock_read_` functions.
const CLOCK_SCOPES: [(&str, Scope); 3] =
    [("device", Scope::Device), ("work_group", Scope::Workgroup), ("sub_group", Scope::Subgroup)];

fn direct(name: &str) -> Option<Builtin> {
    if name == "is_valid_reserve_id" {
        return Some(Builtin::Direct { op: Op::IsValidReserveId, scope: None });
    }
    let scope = find(&CLOCK_SCOPES, name.strip_prefix("clock_read_")?.trim_start_matches("hilo_"))?;
    Some(Builtin::Direct { op: Op::ReadClockKHR, scope: Some(scope) })
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}
