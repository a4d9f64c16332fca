//! The one list of passes, in pipeline order, for the driver and the plugin alike.

use ir::Instruction;
use module::Error;

use crate::session::{Outcome, Session};
use crate::{builtin_calls, control, intrinsics, memory, portable, values, whole_module};

/// How the driver calls a pass.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// Once for each instruction that the survey found, with the builder placed before it.
    Each(for<'c> fn(&Session<'c>, Instruction<'c>) -> Outcome<'c>),
    /// With all those instructions, if there are any.
    All(for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> Result<(), Error>),
    /// Likewise, but at least once, because it also looks at globals and signatures.
    Module(for<'c> fn(&Session<'c>, &[Instruction<'c>]) -> Result<(), Error>),
}

macro_rules! passes {
    ($($variant:ident $name:literal $body:expr,)*) => {
        /// A legalization pass.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Pass { $($variant),* }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in `opt -passes=`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => concat!("spirv-", $name)),* }
            }

            pub(crate) fn body(self) -> Body {
                use Body::*;
                match self { $(Self::$variant => $body),* }
            }
        }
    };
}

passes! {
    Cleanup "cleanup" Module(whole_module::cleanup::run),
    Constructors "constructors" Module(whole_module::constructors::run),
    Blocks "blocks" Module(builtin_calls::blocks::run),
    FunctionPointers "function-pointers" Module(control::function_pointers::run),
    PrivateSpace "private-space" Module(memory::private_space::run),
    Refuse "refuse" Module(whole_module::refuse::run),
    Kernels "kernels" Module(whole_module::kernels::run),
    ConstantExpressions "constant-expressions" Each(values::constant_expressions::rewrite),
    Allocas "allocas" All(memory::allocas::run),
    Hints "hints" Each(intrinsics::hints::rewrite),
    Freeze "freeze" All(values::freeze::run),
    Traps "traps" All(control::traps::run),
    Printf "printf" Each(builtin_calls::printf::rewrite),
    OpenCl "opencl-builtins" Each(builtin_calls::opencl::rewrite),
    Friendly "friendly-builtins" Each(builtin_calls::friendly::rewrite),
    Intrinsics "intrinsics" Each(intrinsics::expand),
    BuiltinVariables "builtin-variables" Module(builtin_calls::variables::run),
    Transfers "memory-transfers" Each(memory::transfers::rewrite),
    AddressSpaces "address-spaces" Module(memory::address_spaces::run),
    LocalInitializers "local-initializers" Module(memory::local_initializers::run),
    CyclicInitializers "cyclic-initializers" Module(memory::cyclic_initializers::run),
    Atomics "atomics" Each(memory::atomics::rewrite),
    PointerCasts "pointer-casts" Each(memory::pointer_casts::rewrite),
    Globals "globals" Module(memory::globals::run),
    Layout "layout" Module(memory::layout::run),
    Accesses "accesses" Each(memory::accesses::rewrite),
    BfloatArithmetic "bfloat-arithmetic" Each(values::bfloat_arithmetic::rewrite),
    NativeIntrinsics "native-intrinsics" Each(intrinsics::native::rewrite),
    Remainders "remainders" Each(values::remainders::rewrite),
    Bitcasts "bitcasts" Each(values::bitcasts::rewrite),
    Lanes "lane-indices" Each(values::lane_indices::rewrite),
    Vectors "vectors" Module(values::vectors::run),
    BfloatBits "bfloat-bits" Module(values::bfloat_bits::run),
    WideArithmetic "wide-arithmetic" Each(values::wide_arithmetic::rewrite),
    OddIntegers "odd-integers" Module(values::odd_integers::run),
    WideIntegers "wide-integers" Module(values::wide_integers::run),
    EmptyArrays "empty-arrays" Module(values::empty_arrays::run),
    Booleans "booleans" Each(values::booleans::rewrite),
    Selects "selects" Each(control::selects::rewrite),
    Switches "switches" Each(control::switches::rewrite),
    LongSignatures "long-signatures" Module(whole_module::long_signatures::run),
    PortableAggregates "portable-aggregates" All(portable::aggregates::run),
    PortableVariables "portable-variables" Each(portable::variables::rewrite),
    BitFields "bit-fields" All(builtin_calls::bit_fields::run),
}

impl Pass {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|pass| pass.name() == name)
    }
}

/// A set of passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Passes(u64);

impl Passes {
    #[inline]
    pub(crate) fn add_if(&mut self, pass: Pass, condition: bool) {
        self.0 |= u64::from(condition) << pass as u32;
    }

    pub(crate) fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 == 1
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Pass> {
        Pass::ALL.iter().copied().filter(move |&pass| self.contains(pass))
    }
}
