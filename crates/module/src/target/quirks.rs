//! What drivers do with a valid module that its writer must work around. docs/reference/devices.md lists them.

macro_rules! quirks {
    ($($variant:ident, $name:literal, $assumed:expr, $sentence:literal;)*) => {
        /// One way in which a driver differs from what LLVM IR takes for granted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Quirk {
            $(#[doc = $sentence] $variant,)*
        }

        const ROWS: &[Row] =
            &[$(Row { quirk: Quirk::$variant, name: $name, is_assumed: $assumed, sentence: $sentence },)*];
    };
}

struct Row {
    quirk: Quirk,
    /// Stored in the descriptions of devices, so it never changes.
    name: &'static str,
    is_assumed: bool,
    sentence: &'static str,
}

/// Worked around when no device is named, since that costs little or results depend on it.
const ASSUMED: bool = true;
/// Worked around only for a device that has it.
const IF_STATED: bool = false;

quirks! {
    NullIsNotZero, "null-is-not-zero", ASSUMED,
        "A null private or local pointer is not the integer 0, and a variable may be at 0.";
    InexactDivision, "inexact-division", ASSUMED,
        "Division and square roots of float and half are not correctly rounded.";
    NoArraysInSignatures, "no-arrays-in-signatures", ASSUMED,
        "The compiler crashes on an array among a function's parameters or in its result.";
    NoPointersInPassedStructs, "no-pointers-in-passed-structs", ASSUMED,
        "The compiler can crash on a struct with a generic pointer among a function's parameters or in its result.";
    NoBytesInCopiedStructs, "no-bytes-in-copied-structs", ASSUMED,
        "The compiler can hang on a small struct with bytes that is passed or returned by value.";
    NoIrreducibleLoops, "no-irreducible-loops", ASSUMED,
        "A loop with several entries never ends.";
    OneReturn, "one-return", ASSUMED,
        "A kernel that is not optimized and has several returns runs one work-item of each group.";
    DropsStoringCalls, "drops-storing-calls", ASSUMED,
        "Between functions that are not inlined, a call that only stores to the caller's variable can be lost.";
    NoAllDevicesScope, "no-all-devices-scope", ASSUMED,
        "Atomics cannot have the scope CrossDevice.";
    AlignedLocalCopies, "aligned-local-copies", ASSUMED,
        "A copy to or from local memory moves whole words, whatever its alignment.";
    SpeculatesLoads, "speculates-loads", IF_STATED,
        "A load from global memory in a short branch runs even if no work-item takes the branch.";
    ConstantOrders, "constant-orders", IF_STATED,
        "The scopes and memory orders of atomics and barriers must be constants.";
    CrashesOnCastLoads, "crashes-on-cast-loads", IF_STATED,
        "The compiler can crash on a load through a pointer that was cast from numbers of another width.";
    SeesThroughIntegers, "sees-through-integers", IF_STATED,
        "The compiler can hang on a pointer that comes back from an integer in another address space.";
    NeedsPrivateVariable, "needs-private-variable", IF_STATED,
        "The compiler crashes on an access to private memory in a kernel that keeps no variable there.";
    NoEmptyParameters, "no-empty-parameters", IF_STATED,
        "A function's last parameter cannot be an empty struct.";
    NoNullAddresses, "no-null-addresses", ASSUMED,
        "An access chain cannot start from a null or undefined constant.";
    UnrollingLosesPointers, "unrolling-loses-pointers", IF_STATED,
        "A pointer that comes out of an unrolled loop can be undefined.";
    NoMisalignedLocals, "no-misaligned-locals", IF_STATED,
        "An access to local memory that is not aligned to its lanes reaches other bytes.";
    LosesSignedZeros, "loses-signed-zeros", IF_STATED,
        "Float arithmetic without flags, selects of constants and roundings of doubles can give zero the wrong sign.";
    InexactNarrowing, "inexact-narrowing", IF_STATED,
        "A conversion from double is wrong if it goes to half or has a rounding mode.";
    UnfusedFma, "unfused-fma", IF_STATED,
        "On half, fma rounds the product.";
    UnfusedFloatFma, "unfused-float-fma", IF_STATED,
        "On float, Vulkan's Fma may round the product.";
    UnfusedDoubleFma, "unfused-double-fma", IF_STATED,
        "On double, Vulkan's Fma may round the product.";
    InexactDoubleDivision, "inexact-double-division", IF_STATED,
        "Division and square roots of double are not correctly rounded.";
    FoldsWithoutSaturation, "folds-without-saturation", IF_STATED,
        "A saturating sum or difference of bytes or shorts wraps if the compiler finds that its operands are constants.";
    NoDebugInfo, "no-debug-info", IF_STATED,
        "A module that imports OpenCL.DebugInfo.100 is refused, or crashes the compiler.";
    NoGlobalVariables, "no-global-variables", IF_STATED,
        "There are no program-scope variables in global memory.";
    NoAddressesInInitializers, "no-addresses-in-initializers", IF_STATED,
        "A variable's initializer cannot hold an address.";
}

impl Quirk {
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.quirk)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|quirk| quirk.name() == name)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn sentence(self) -> &'static str {
        ROWS[self as usize].sentence
    }

    /// Whether it holds when no device is named.
    pub fn is_assumed(self) -> bool {
        Quirks::ASSUMED.contains(self)
    }
}

/// A set of quirks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks(u64);

impl Quirks {
    pub const NONE: Self = Self(0);
    /// Those that hold when no device is named.
    pub const ASSUMED: Self = {
        let (mut bits, mut at) = (0, 0);
        while at < ROWS.len() {
            bits |= (ROWS[at].is_assumed as u64) << at;
            at += 1;
        }
        Self(bits)
    };

    #[inline]
    pub fn contains(self, quirk: Quirk) -> bool {
        self.0 >> quirk as u32 & 1 != 0
    }

    pub fn set(&mut self, quirk: Quirk, holds: bool) {
        self.0 = self.0 & !(1 << quirk as u32) | u64::from(holds) << quirk as u32;
    }

    pub const fn with(mut self, mut quirks: &[Quirk]) -> Self {
        while let [first, rest @ ..] = quirks {
            self.0 |= 1 << *first as u32;
            quirks = rest;
        }
        self
    }
}
