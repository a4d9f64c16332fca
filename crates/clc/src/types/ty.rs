//! A type as a small value, and the address spaces of pointers.

use module::Id;
use module::spirv::{AccessQualifier, StorageClass};

use super::{Image, Num, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
    Generic,
}

impl Space {
    pub fn of(class: u32) -> Option<Self> {
        use StorageClass::*;
        Some(match StorageClass::from_u32(class)? {
            Function | Private | Input => Self::Private,
            CrossWorkgroup | DeviceOnlyALTERA | HostOnlyALTERA => Self::Global,
            UniformConstant => Self::Constant,
            Workgroup => Self::Local,
            Generic => Self::Generic,
            _ => return None,
        })
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Global => "global",
            Self::Constant => "constant",
            Self::Local => "local",
            Self::Generic => "generic",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub space: Space,
    /// A position in the table of pointees.
    pub(super) pointee: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    Number(Num),
    Pointer(Pointer),
    /// A struct, array or matrix, by its position in the table of aggregates.
    Aggregate(u32),
    Token(Token),
    Image(Image),
    SampledImage(Image),
    Sampler,
    Pipe(AccessQualifier),
    /// The type with this id, which is a fault only where it is used.
    Inexpressible(Id),
}

impl From<Num> for Ty {
    fn from(number: Num) -> Self {
        Self::Number(number)
    }
}

impl Ty {
    pub fn number(self) -> Option<Num> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn pointer(self) -> Option<Pointer> {
        if let Self::Pointer(pointer) = self { Some(pointer) } else { None }
    }

    /// Whether OpenCL C allows it only as a parameter or a constant.
    pub fn is_handle(self) -> bool {
        matches!(self, Self::Image(_) | Self::Sampler | Self::Pipe(_))
    }
}
