//! The one list of passes, in pipeline order, for the driver and the plugin alike.

use ir::Instruction;
use module::Error;

use crate::session::{Outcome, Session};
use crate::{builtin_calls, control, intrinsics, memory, metadata, pointers, portable, values, whole_module};

/// How the driver calls a pass.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// Once for each instruction that the survey found, with the builder placed before it.
    Each(for<'c> fn(&Session<'c>, Instruction<'c>) -> Outcome<'c>),
    /// With all those instructions, if there are any.
    All(for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> Result<(), Error>),
    /// Likewise, but at least once, because it also looks at globals and signatures.
    Module(for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> Result<(), Error>),
    /// With those that there are when its turn comes, if any, and never again. They are legal as they are: the pass
    /// only learns from them what else to change.
    Once(for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> Result<(), Error>),
}

macro_rules! passes {
    ($($variant:ident $name:literal $body:expr => $summary:literal,)*) => {
        /// A legalization pass.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Pass { $($variant),* }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in `opt -passes=`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => concat!("spirv-", $name)),* }
            }

            /// What it rewrites, and into what, for `--list-passes` and `--explain`.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary),* }
            }

            pub(crate) fn body(self) -> Body {
                use Body::*;
                match self { $(Self::$variant => $body),* }
            }
        }
    };
}

passes! {
    Cleanup "cleanup" Module(whole_module::cleanup::run)
        => "aliases, linker lists and unreachable blocks, removed",
    Annotations "annotations" Module(metadata::annotations::run)
        => "annotations and cache controls, as decorations",
    Accuracy "accuracy" Module(metadata::accuracy::run)
        => "float operations with a stated accuracy or rounding, as built-ins",
    Constructors "constructors" Module(whole_module::constructors::run)
        => "global constructors and destructors, as kernels",
    Handles "handles" Module(values::handles::run)
        => "images, samplers and events that come as pointers, as their own types",
    Blocks "blocks" Module(builtin_calls::blocks::run)
        => "enqueued blocks, as kernels",
    FunctionPointers "function-pointers" Module(control::function_pointers::run)
        => "function pointers, as numbers and switches",
    PrivateSpace "private-space" Module(pointers::private_space::run)
        => "allocas in the generic address space, as private ones",
    Refuse "refuse" Module(whole_module::refuse::run)
        => "reports what a kernel cannot express",
    Kernels "kernels" Module(whole_module::kernels::run)
        => "kernels that are called or have odd parameters, by a wrapper",
    ConstantExpressions "constant-expressions" Each(values::constant_expressions::rewrite)
        => "constant expressions, as instructions",
    Allocas "allocas" All(memory::allocas::run)
        => "allocas, with a fixed size in the entry block",
    ExtensionIntrinsics "extension-intrinsics" Each(intrinsics::extensions::rewrite)
        => "intrinsics that an enabled extension has an instruction for",
    Hints "hints" Each(intrinsics::hints::rewrite)
        => "intrinsics that only inform an optimizer",
    Freeze "freeze" All(values::freeze::run)
        => "freeze, by making its operand well defined",
    Printf "printf" Each(builtin_calls::printf::rewrite)
        => "printf, with its strings in constant memory",
    OpenCl "opencl-builtins" Each(builtin_calls::opencl::rewrite)
        => "OpenCL C's built-ins, as __spirv_ calls",
    Friendly "friendly-builtins" Each(builtin_calls::friendly::rewrite)
        => "__spirv_ calls, with the types of their instructions",
    Emulated "emulated-builtins" Each(builtin_calls::emulated::rewrite)
        => "instructions of extensions that are off, where core SPIR-V can do the same",
    SmallFloats "small-floats" Each(builtin_calls::small_floats::rewrite)
        => "conversions of 8- and 4-bit numbers that the target lacks",
    Intrinsics "intrinsics" Each(intrinsics::expand)
        => "intrinsics, by several instructions",
    Traps "traps" All(control::traps::run)
        => "traps, as returns from the kernel",
    BuiltinVariables "builtin-variables" Module(builtin_calls::variables::run)
        => "loads of built-in variables, as calls",
    Transfers "memory-transfers" Each(memory::transfers::rewrite)
        => "memset and memmove, by copies or loops",
    HostPointers "host-pointers" Once(pointers::host_pointers::run)
        => "finds pointers in address space 0 that may come from the host",
    AddressSpaces "address-spaces" Module(pointers::address_spaces::run)
        => "shared memory in address space 0, as global or generic",
    Inference "infer-address-spaces" Once(pointers::inference::run)
        => "generic pointers, in the one address space that they can point into",
    PrivateAtomics "private-atomics" Once(pointers::generic_accesses::run_on_atomics)
        => "atomics that may be on private memory, by a branch on the address space",
    GenericAccesses "generic-accesses" All(pointers::generic_accesses::run)
        => "accesses through generic pointers, by a branch on the address space",
    ConstantTables "constant-tables" Module(pointers::constant_tables::run)
        => "read-only variables, in constant memory",
    LocalInitializers "local-initializers" Module(memory::local_initializers::run)
        => "initializers of local memory, by stores and a barrier",
    CyclicInitializers "cyclic-initializers" Module(memory::cyclic_initializers::run)
        => "initializers that mention each other, by stores",
    HalfAccesses "half-accesses" Each(values::half_accesses::rewrite)
        => "vload_half and vstore_half, by loads, stores and conversions",
    Atomics "atomics" Each(memory::atomics::rewrite)
        => "atomics, as instructions or compare-exchange loops",
    Scopes "scopes" Each(memory::atomics::scopes::rewrite)
        => "scopes of atomics and fences, as those that the device takes",
    PointerCasts "pointer-casts" Each(pointers::pointer_casts::rewrite)
        => "casts between address spaces, through integers",
    Relocations "relocations" Module(memory::relocations::run)
        => "addresses in initializers, as offsets that each read corrects",
    Globals "globals" Module(memory::globals::run)
        => "globals with an odd layout, as their bytes",
    Layout "layout" Module(memory::layout::run)
        => "memory with an odd layout, as words and byte offsets",
    Accesses "accesses" Each(memory::accesses::rewrite)
        => "loads and stores of odd types, piece by piece",
    ExactDivision "exact-division" Each(values::exact_division::rewrite)
        => "fdiv and sqrt, rounded correctly by a helper",
    LocalAlignment "local-alignment" Each(memory::local_alignment::rewrite)
        => "misaligned accesses to local memory, in smaller units",
    BfloatArithmetic "bfloat-arithmetic" Each(values::bfloat_arithmetic::rewrite)
        => "arithmetic on bfloat, through float",
    NativeIntrinsics "native-intrinsics" Each(intrinsics::native::rewrite)
        => "float intrinsics, as OpenCL.std instructions",
    Remainders "remainders" Each(values::remainders::rewrite)
        => "frem, by fmod",
    HalfArithmetic "half-arithmetic" Each(values::half_arithmetic::rewrite)
        => "arithmetic on half, through float",
    SingleRounding "single-rounding" Each(values::single_rounding::rewrite)
        => "conversions from double and fma on half, rounded once",
    Bitcasts "bitcasts" Each(values::bitcasts::rewrite)
        => "bitcasts of odd types, by shifts",
    Lanes "lane-indices" Each(values::lane_indices::rewrite)
        => "lane indices, in range and of a legal type",
    LongVectors "long-vectors" Each(values::long_vectors::rewrite)
        => "OpenCL.std instructions on an extension's vectors, piece by piece",
    Vectors "vectors" Module(values::vectors::run)
        => "vectors of odd lengths or lanes, as legal pieces",
    TaggedPointers "tagged-pointers" Module(pointers::tagged::run)
        => "generic pointers, as tagged integers",
    BfloatBits "bfloat-bits" Module(values::bfloat_bits::run)
        => "bfloat, as 16-bit integers",
    HalfBits "half-bits" Module(values::half_bits::run)
        => "half, as 16-bit integers",
    WideArithmetic "wide-arithmetic" Each(values::wide_arithmetic::rewrite)
        => "division and conversion past 64 bits, by loops and shifts",
    OddIntegers "odd-integers" Module(values::odd_integers::run)
        => "integers of odd widths, in the next legal width",
    WideIntegers "wide-integers" Module(values::wide_integers::run)
        => "integers past 64 bits, as 64-bit words",
    EmptyArrays "empty-arrays" Module(values::empty_arrays::run)
        => "arrays of no elements, as empty structs",
    Booleans "booleans" Each(values::booleans::rewrite)
        => "arithmetic on i1, as logic",
    SignedZeros "signed-zeros" Each(values::signed_zeros::rewrite)
        => "selects, sums and roundings that would lose the sign of zero",
    Selects "selects" Each(control::selects::rewrite)
        => "selects that the version lacks, by parts or branches",
    Switches "switches" Each(control::switches::rewrite)
        => "very long switches, as several",
    Irreducible "irreducible-loops" Module(control::irreducible::run)
        => "loops with several entries, by a switch at a new head",
    Returns "returns" Module(control::returns::run)
        => "a kernel's returns, as one",
    Nulls "null-pointers" Once(pointers::nulls::run)
        => "variables that could be mistaken for null, away from address 0",
    IntegerAddresses "integer-addresses" Once(pointers::integer_addresses::run)
        => "casts between pointers and integers, out of a driver's sight",
    ArraySignatures "array-signatures" Module(whole_module::array_signatures::run)
        => "arrays in signatures, as structs or through memory",
    LongSignatures "long-signatures" Module(whole_module::long_signatures::run)
        => "parameters past the 255th, in a struct",
    PortableAggregates "portable-aggregates" All(portable::aggregates::run)
        => "aggregate values, as scalars for llc",
    PortableVariables "portable-variables" Each(portable::variables::rewrite)
        => "allocas, kept whole for llc",
    BitFields "bit-fields" All(builtin_calls::bit_fields::run)
        => "bit instructions, by shifts and masks",
}

impl Pass {
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|pass| pass.name())
    }

    /// Whether the instructions that the survey finds for this pass may stay as they are.
    pub(crate) fn only_looks(self) -> bool {
        matches!(self.body(), Body::Once(_))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|pass| pass.name() == name)
    }
}

/// A set of passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Passes(u128);

const _: () = assert!(Pass::ALL.len() <= u128::BITS as usize);

impl Passes {
    #[inline]
    pub(crate) fn add_if(&mut self, pass: Pass, condition: bool) {
        self.0 |= u128::from(condition) << pass as u32;
    }

    pub(crate) fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 == 1
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Pass> {
        let rests = std::iter::successors(Some(self.0), |&rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| Pass::ALL[rest.trailing_zeros() as usize])
    }
}
