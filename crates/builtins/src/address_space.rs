//! LLVM's address spaces for SPIR, and their storage classes.

use module::spirv::StorageClass;

/// Address space numbers.
pub mod space {
    pub const PRIVATE: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const CONSTANT: u32 = 2;
    pub const LOCAL: u32 = 3;
    pub const GENERIC: u32 = 4;
    pub const DEVICE_ONLY: u32 = 5;
    pub const HOST_ONLY: u32 = 6;
    pub const INPUT: u32 = 7;
    pub const CODE: u32 = 9;

    /// Global memory, or one of the two parts that SYCL divides it into.
    pub fn is_global(space: u32) -> bool {
        matches!(space, GLOBAL | DEVICE_ONLY | HOST_ONLY)
    }

    /// The address space of a storage class.
    pub fn of(class: super::StorageClass) -> Option<u32> {
        super::CLASSES.iter().find(|row| row.1 == class).map(|row| row.0)
    }
}

const CLASSES: [(u32, StorageClass); 9] = [
    (space::PRIVATE, StorageClass::Function),
    (space::GLOBAL, StorageClass::CrossWorkgroup),
    (space::CONSTANT, StorageClass::UniformConstant),
    (space::LOCAL, StorageClass::Workgroup),
    (space::GENERIC, StorageClass::Generic),
    (space::DEVICE_ONLY, StorageClass::DeviceOnlyALTERA),
    (space::HOST_ONLY, StorageClass::HostOnlyALTERA),
    (space::INPUT, StorageClass::Input),
    (space::CODE, StorageClass::CodeSectionINTEL),
];

pub fn storage_class(space: u32) -> Option<StorageClass> {
    CLASSES.iter().find(|row| row.0 == space).map(|row| row.1)
}
