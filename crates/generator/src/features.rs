//! What programs can be made without, since a device lacks it or to narrow a search.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Nulls,
    /// Address space 4.
    Generic,
    /// Pointers whose address space only the run decides.
    Mixed,
    Irreducible,
    Recursion,
    Variadics,
    FunctionPointers,
    /// Kernels for a whole work-group, with barriers.
    Groups,
    Traps,
    /// Code as a front end writes it at -O0, with `optnone`.
    Unoptimized,
    /// Variables in global memory that a kernel writes.
    Globals,
    /// Initialized globals.
    Tables,
    Atomics,
    /// Atomics on 64 bits.
    LongAtomics,
    Fma,
    /// `fma`, `frem` and `ldexp` on doubles, which drivers take from a library.
    DoubleLibrary,
    /// The sign of a sum that is zero.
    ZeroSums,
    /// Floats and doubles that are subnormal, and so bfloats too.
    Subnormals,
}

impl Feature {
    pub const ALL: [Self; 18] = [
        Self::Nulls,
        Self::Generic,
        Self::Mixed,
        Self::Irreducible,
        Self::Recursion,
        Self::Variadics,
        Self::FunctionPointers,
        Self::Groups,
        Self::Traps,
        Self::Unoptimized,
        Self::Globals,
        Self::Tables,
        Self::Atomics,
        Self::LongAtomics,
        Self::Fma,
        Self::DoubleLibrary,
        Self::ZeroSums,
        Self::Subnormals,
    ];

    pub fn name(self) -> String {
        crate::hyphenated(self)
    }
}
