//! The numbers of DWARF and LLVM, beside those that the debug sets have for the same things.

/// Rows of SPIR-V's number and DWARF's. The first row that fits counts.
#[derive(Clone, Copy)]
pub struct Table(&'static [(u32, u32)]);

impl Table {
    pub fn to_dwarf(self, number: u32) -> Option<u32> {
        self.0.iter().find(|row| row.0 == number).map(|row| row.1)
    }

    pub fn to_spirv(self, dwarf: u32) -> Option<u32> {
        self.0.iter().find(|row| row.1 == dwarf).map(|row| row.0)
    }
}

/// `DW_TAG_*`.
pub mod tag {
    pub const ARRAY: u32 = 0x01;
    pub const CLASS: u32 = 0x02;
    pub const ENUMERATION: u32 = 0x04;
    pub const IMPORTED_DECLARATION: u32 = 0x08;
    pub const MEMBER: u32 = 0x0d;
    pub const POINTER: u32 = 0x0f;
    pub const REFERENCE: u32 = 0x10;
    pub const STRUCTURE: u32 = 0x13;
    pub const TYPEDEF: u32 = 0x16;
    pub const UNION: u32 = 0x17;
    pub const INHERITANCE: u32 = 0x1c;
    pub const POINTER_TO_MEMBER: u32 = 0x1f;
    pub const BASE: u32 = 0x24;
    pub const TEMPLATE_VALUE: u32 = 0x30;
    pub const VARIABLE: u32 = 0x34;
    pub const IMPORTED_MODULE: u32 = 0x3a;
    pub const UNSPECIFIED: u32 = 0x3b;
    pub const RVALUE_REFERENCE: u32 = 0x42;
    pub const TEMPLATE_TEMPLATE: u32 = 0x4106;
    pub const TEMPLATE_PACK: u32 = 0x4107;
}

pub const COMPOSITES: Table = Table(&[(0, tag::CLASS), (1, tag::STRUCTURE), (2, tag::UNION)]);
/// `const`, `volatile`, `restrict` and `_Atomic`.
pub const QUALIFIERS: Table = Table(&[(0, 0x26), (1, 0x35), (2, 0x37), (3, 0x47)]);
pub const IMPORTS: Table = Table(&[(0, tag::IMPORTED_MODULE), (1, tag::IMPORTED_DECLARATION)]);

/// `DW_ATE_*`.
pub mod encoding {
    pub const BOOLEAN: u32 = 0x02;
    /// Only NonSemantic.Shader.DebugInfo.200 has it.
    pub const COMPLEX: u32 = 0x03;
    pub const UNSIGNED: u32 = 0x07;
    pub const UNSIGNED_CHAR: u32 = 0x08;
    pub const UNICODE: u32 = 0x10;
}

pub const ENCODINGS: Table = Table(&[
    (1, 0x01), // address
    (2, encoding::BOOLEAN),
    (3, 0x04), // float
    (4, 0x05), // signed
    (5, 0x06), // signed char
    (6, encoding::UNSIGNED),
    (7, encoding::UNSIGNED_CHAR),
    (8, encoding::COMPLEX),
    (6, encoding::UNICODE),
]);

pub const LANGUAGE_OPENCL: u32 = 0x15;
/// Their arrays have the first index vary fastest.
pub const FORTRAN: [u32; 6] = [0x07, 0x08, 0x0e, 0x22, 0x23, 0x2d];

/// OpSource's languages, each for its whole family.
#[rustfmt::skip]
pub const LANGUAGES: Table = Table(&[
    (3, LANGUAGE_OPENCL), (3, 0x01), (3, 0x02), (3, 0x0c), (3, 0x1d), (3, 0x2c), // C
    (6, 0x21), (6, 0x04), (6, 0x19), (6, 0x1a), (6, 0x2a), (6, 0x2b), // C++
    (6, 0x30), (6, 0x37), (6, 0x38), (6, 0x39), (4, 0x21), (7, 0x2a), // HIP, OpenCL C++, C++ for OpenCL, SYCL
]);

/// What NonSemantic.Shader.DebugInfo.200 adds: the numbers that llvm-spirv uses, then those of the draft.
#[rustfmt::skip]
pub const MORE_LANGUAGES: Table = Table(&[
    (200, 0x14), (201, 0x1f), (202, 0x1c), (203, 0x13), // Python, Julia, Rust, D
    (204, 0x07), (205, 0x08), (206, 0x0e), (207, 0x22), (208, 0x23), (209, 0x2d), // Fortran
    (210, 0x02), (211, 0x0c), (212, 0x1d), (213, 0x2c), // C
    (214, 0x04), (215, 0x19), (216, 0x1a), (217, 0x21), (218, 0x2a), (219, 0x2b), // C++
    (101, 0x14), (102, 0x1f), (103, 0x1c), (104, 0x13), (105, 0x0e), (106, 0x22), (107, 0x23), (108, 0x02),
    (109, 0x0c), (110, 0x1d), (111, 0x04), (112, 0x19), (113, 0x1a), (114, 0x21), (115, 0x2a), (116, 0x2b),
]);

/// By LLVM's number less one, how a checksum starts, and how many digits follow. The mark is llvm-spirv's.
pub const CHECKSUMS: [(&str, usize); 3] =
    [("//__CSK_MD5:", 32), ("//__CSK_SHA1:", 40), ("//__CSK_SHA256:", 64)];

/// The bits of a Flags operand.
pub mod flag {
    pub const LOCAL: u32 = 1 << 2;
    pub const DEFINITION: u32 = 1 << 3;
    pub const FORWARD: u32 = 1 << 4;
    pub const LVALUE_REFERENCE: u32 = 1 << 11;
    pub const RVALUE_REFERENCE: u32 = 1 << 12;
    pub const OPTIMIZED: u32 = 1 << 13;
    /// Only NonSemantic.Shader.DebugInfo.200 has it.
    pub const BIT_FIELD: u32 = 1 << 18;
}

/// The bits of LLVM's `DIFlags`.
pub mod llvm_flag {
    pub const FORWARD: u32 = 1 << 2;
    pub const VECTOR: u32 = 1 << 11;
    pub const STATIC_MEMBER: u32 = 1 << 12;
    pub const BIT_FIELD: u32 = 1 << 19;
}

const FLAGS: [(u32, u32); 13] = [
    (1, 2), // protected; with the next, public
    (2, 1), // private
    (flag::FORWARD, llvm_flag::FORWARD),
    (1 << 5, 1 << 6),  // artificial
    (1 << 6, 1 << 7),  // explicit
    (1 << 7, 1 << 8),  // prototyped
    (1 << 8, 1 << 10), // object pointer
    (1 << 9, llvm_flag::STATIC_MEMBER),
    (flag::LVALUE_REFERENCE, 1 << 13),
    (flag::RVALUE_REFERENCE, 1 << 14),
    (1 << 14, 1 << 24), // enum class
    (1 << 15, 1 << 22), // passed by value
    (1 << 16, 1 << 23), // passed by reference
];

pub fn spirv_flags(llvm: u32) -> u32 {
    FLAGS.iter().filter(|row| llvm & row.1 != 0).map(|row| row.0).sum()
}

pub fn llvm_flags(spirv: u32) -> u32 {
    // LLVM refuses what is both kinds of reference.
    let spirv = if spirv & flag::LVALUE_REFERENCE != 0 { spirv & !flag::RVALUE_REFERENCE } else { spirv };
    FLAGS.iter().filter(|row| spirv & row.0 != 0).map(|row| row.1).sum()
}

/// `DW_OP_*`.
pub mod op {
    pub const DEREF: u64 = 0x06;
    pub const CONSTU: u64 = 0x10;
    pub const CONSTS: u64 = 0x11;
    pub const SWAP: u64 = 0x16;
    pub const XDEREF: u64 = 0x18;
    pub const STACK_VALUE: u64 = 0x9f;
    pub const FRAGMENT: u64 = 0x1000;
    pub const ARGUMENT: u64 = 0x1005;
}

/// A step of an expression.
#[derive(Clone, Copy)]
pub struct Operation {
    pub spirv: u32,
    pub dwarf: u64,
    pub operands: usize,
}

#[rustfmt::skip]
const OPERATIONS: [(u32, u64, usize); 37] = [
    (0, op::DEREF, 0), (1, 0x22, 0), (2, 0x1c, 0), (3, 0x23, 1), // deref, plus, minus, plus_uconst
    (5, op::SWAP, 0), (6, op::XDEREF, 0), (7, op::STACK_VALUE, 0), (8, op::CONSTU, 1), (9, op::FRAGMENT, 2),
    (10, 0x1001, 2), (20, op::CONSTS, 1), // convert
    (21, 0x12, 0), (22, 0x13, 0), (23, 0x14, 0), (25, 0x17, 0), // dup, drop, over, rot
    (26, 0x19, 0), (27, 0x1a, 0), (28, 0x1b, 0), (29, 0x1d, 0), (30, 0x1e, 0), // abs, and, div, mod, mul
    (31, 0x1f, 0), (32, 0x20, 0), (33, 0x21, 0), // neg, not, or
    (34, 0x24, 0), (35, 0x25, 0), (36, 0x26, 0), (37, 0x27, 0), // shl, shr, shra, xor
    (39, 0x29, 0), (40, 0x2a, 0), (41, 0x2b, 0), (42, 0x2c, 0), (43, 0x2d, 0), (44, 0x2e, 0), // comparisons
    (146, 0x94, 1), (147, 0x95, 1), (149, 0x97, 0), // deref_size, xderef_size, push_object_address
    (165, op::ARGUMENT, 1),
];

/// The operations that push 0 to 31, by SPIR-V's numbers and by DWARF's. They all mean a `constu`.
pub const LITERALS: (std::ops::Range<u32>, std::ops::Range<u64>) = (46..78, 0x30..0x50);

impl Operation {
    pub fn of_spirv(number: u32) -> Option<Self> {
        Self::all().find(|row| row.spirv == number)
    }

    pub fn of_dwarf(number: u64) -> Option<Self> {
        Self::all().find(|row| row.dwarf == number)
    }

    /// Whether only NonSemantic.Shader.DebugInfo.200 has it.
    pub fn is_extra(self) -> bool {
        self.spirv > 9
    }

    fn all() -> impl Iterator<Item = Self> {
        OPERATIONS.into_iter().map(|(spirv, dwarf, operands)| Self { spirv, dwarf, operands })
    }
}
