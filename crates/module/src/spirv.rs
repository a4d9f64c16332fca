//! The names of opcodes and enumerants: rspirv's, but for an enumeration that has grown since its release.

pub use rspirv::spirv::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkageType {
    Export,
    Import,
    LinkOnceODR,
    WeakAMD,
}

impl LinkageType {
    pub fn from_u32(number: u32) -> Option<Self> {
        [Self::Export, Self::Import, Self::LinkOnceODR, Self::WeakAMD].get(number as usize).copied()
    }
}

impl From<LinkageType> for crate::Operand {
    fn from(linkage: LinkageType) -> Self {
        Self::LiteralBit32(linkage as u32)
    }
}
