//! LLVM's enumerations of operations, under plain names.

use llvm_sys::{LLVMAtomicOrdering, LLVMIntPredicate, LLVMOpcode, LLVMRealPredicate};

/// Declares an enum whose variants stand for those of a C enum.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident = $c:ident { $($variant:ident = $raw:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name { $($variant = $c::$raw as u8),* }

        impl $name {
            /// LLVM's answer is taken as a number, since a later LLVM may have values that the enum lacks.
            #[inline]
            pub(crate) fn from_number(number: u32) -> Option<Self> {
                match number {
                    $(_ if number == $c::$raw as u32 => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub(crate) fn raw(self) -> $c {
                match self { $(Self::$variant => $c::$raw),* }
            }
        }
    };
}

mirror!(Opcode = LLVMOpcode {
    Ret = LLVMRet, Br = LLVMBr, Switch = LLVMSwitch, Unreachable = LLVMUnreachable,
    FNeg = LLVMFNeg, FAdd = LLVMFAdd, FSub = LLVMFSub, FMul = LLVMFMul, FDiv = LLVMFDiv, FRem = LLVMFRem,
    Add = LLVMAdd, Sub = LLVMSub, Mul = LLVMMul, UDiv = LLVMUDiv, SDiv = LLVMSDiv, URem = LLVMURem, SRem = LLVMSRem,
    Shl = LLVMShl, LShr = LLVMLShr, AShr = LLVMAShr, And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor,
    Alloca = LLVMAlloca, Load = LLVMLoad, Store = LLVMStore, GetElementPtr = LLVMGetElementPtr,
    Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt, FPTrunc = LLVMFPTrunc, FPExt = LLVMFPExt,
    FPToUI = LLVMFPToUI, FPToSI = LLVMFPToSI, UIToFP = LLVMUIToFP, SIToFP = LLVMSIToFP,
    PtrToInt = LLVMPtrToInt, PtrToAddr = LLVMPtrToAddr, IntToPtr = LLVMIntToPtr,
    BitCast = LLVMBitCast, AddrSpaceCast = LLVMAddrSpaceCast,
    ICmp = LLVMICmp, FCmp = LLVMFCmp, Phi = LLVMPHI, Call = LLVMCall, Select = LLVMSelect, Freeze = LLVMFreeze,
    ExtractElement = LLVMExtractElement, InsertElement = LLVMInsertElement, ShuffleVector = LLVMShuffleVector,
    ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue,
    Fence = LLVMFence, CmpXchg = LLVMAtomicCmpXchg, AtomicRmw = LLVMAtomicRMW,
    VaArg = LLVMVAArg, IndirectBr = LLVMIndirectBr, CallBr = LLVMCallBr,
    Invoke = LLVMInvoke, Resume = LLVMResume, LandingPad = LLVMLandingPad, CleanupRet = LLVMCleanupRet,
    CatchRet = LLVMCatchRet, CatchPad = LLVMCatchPad, CleanupPad = LLVMCleanupPad, CatchSwitch = LLVMCatchSwitch,
    // No valid module has LLVM's placeholder, so it stands for whatever is newer than this list.
    Unknown = LLVMUserOp1,
});

impl Opcode {
    #[inline]
    pub(crate) fn numbered(number: u32) -> Self {
        // LLVM 23 has one opcode for `br` with a condition, and one for `br` without.
        const BRANCHES: [u32; 2] = [70, 71];
        Self::from_number(number).unwrap_or(if BRANCHES.contains(&number) { Self::Br } else { Self::Unknown })
    }

    pub fn is_int_binary(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor)
    }

    pub fn is_float_binary(self) -> bool {
        use Opcode::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    pub fn is_cast(self) -> bool {
        use Opcode::*;
        matches!(self, Trunc | ZExt | SExt | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP | SIToFP)
            || matches!(self, PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
    }
}

mirror!(IntPredicate = LLVMIntPredicate {
    Eq = LLVMIntEQ, Ne = LLVMIntNE,
    Ugt = LLVMIntUGT, Uge = LLVMIntUGE, Ult = LLVMIntULT, Ule = LLVMIntULE,
    Sgt = LLVMIntSGT, Sge = LLVMIntSGE, Slt = LLVMIntSLT, Sle = LLVMIntSLE,
});

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        self != self.unsigned()
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    pub fn unsigned(self) -> Self {
        match self {
            Self::Sgt => Self::Ugt,
            Self::Sge => Self::Uge,
            Self::Slt => Self::Ult,
            Self::Sle => Self::Ule,
            other => other,
        }
    }
}

mirror!(FloatPredicate = LLVMRealPredicate {
    False = LLVMRealPredicateFalse, True = LLVMRealPredicateTrue, Ord = LLVMRealORD, Uno = LLVMRealUNO,
    Oeq = LLVMRealOEQ, One = LLVMRealONE, Ogt = LLVMRealOGT, Oge = LLVMRealOGE, Olt = LLVMRealOLT, Ole = LLVMRealOLE,
    Ueq = LLVMRealUEQ, Une = LLVMRealUNE, Ugt = LLVMRealUGT, Uge = LLVMRealUGE, Ult = LLVMRealULT, Ule = LLVMRealULE,
});

mirror!(Ordering = LLVMAtomicOrdering {
    NotAtomic = LLVMAtomicOrderingNotAtomic, Unordered = LLVMAtomicOrderingUnordered,
    Monotonic = LLVMAtomicOrderingMonotonic, Acquire = LLVMAtomicOrderingAcquire, Release = LLVMAtomicOrderingRelease,
    AcquireRelease = LLVMAtomicOrderingAcquireRelease,
    SequentiallyConsistent = LLVMAtomicOrderingSequentiallyConsistent,
});

/// The operation of an `atomicrmw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum AtomicOp {
    Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax, FMin,
    UIncWrap, UDecWrap, USubCond, USubSat, FMaximum, FMinimum, FMaximumNum, FMinimumNum,
}

/// In the order of the table in `cpp/versions.cpp`.
#[rustfmt::skip]
pub(crate) const ATOMIC_OPERATIONS: &[AtomicOp] = { use AtomicOp::*; &[
    Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax, FMin,
    UIncWrap, UDecWrap, USubCond, USubSat, FMaximum, FMinimum, FMaximumNum, FMinimumNum,
]};

/// Fast-math flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FastMath(pub(crate) u32);

impl FastMath {
    pub const REASSOCIATE: Self = Self(llvm_sys::LLVMFastMathAllowReassoc);
    pub const NO_NANS: Self = Self(llvm_sys::LLVMFastMathNoNaNs);
    pub const NO_INFINITIES: Self = Self(llvm_sys::LLVMFastMathNoInfs);
    pub const NO_SIGNED_ZEROS: Self = Self(llvm_sys::LLVMFastMathNoSignedZeros);
    pub const RECIPROCAL: Self = Self(llvm_sys::LLVMFastMathAllowReciprocal);
    pub const CONTRACT: Self = Self(llvm_sys::LLVMFastMathAllowContract);
    pub const APPROXIMATE: Self = Self(llvm_sys::LLVMFastMathApproxFunc);
    pub const ALL: Self = Self(llvm_sys::LLVMFastMathAll);

    /// By its keyword in IR text. Panics on any other word.
    pub fn named(keyword: &str) -> Self {
        match keyword {
            "nnan" => Self::NO_NANS,
            "ninf" => Self::NO_INFINITIES,
            "nsz" => Self::NO_SIGNED_ZEROS,
            "arcp" => Self::RECIPROCAL,
            "contract" => Self::CONTRACT,
            "reassoc" => Self::REASSOCIATE,
            "fast" => Self::ALL,
            _ => panic!("there is no flag {keyword}"),
        }
    }

    pub fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

impl std::ops::BitOr for FastMath {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
