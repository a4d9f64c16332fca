//! LLVM's enumerations of operations, under plain names.

use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp, LLVMIntPredicate, LLVMOpcode, LLVMRealPredicate};

/// Declares an enum that has one variant for each of a C enum's.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident = $c:ident { $($variant:ident = $raw:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name { $($variant = $c::$raw as u8),* }

        impl $name {
            #[inline]
            pub(crate) fn from_raw(raw: $c) -> Self {
                match raw { $($c::$raw => Self::$variant),* }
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
    VaArg = LLVMVAArg, IndirectBr = LLVMIndirectBr, CallBr = LLVMCallBr, UserOp1 = LLVMUserOp1, UserOp2 = LLVMUserOp2,
    Invoke = LLVMInvoke, Resume = LLVMResume, LandingPad = LLVMLandingPad, CleanupRet = LLVMCleanupRet,
    CatchRet = LLVMCatchRet, CatchPad = LLVMCatchPad, CleanupPad = LLVMCleanupPad, CatchSwitch = LLVMCatchSwitch,
});

impl Opcode {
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

mirror!(
    /// The operation of an `atomicrmw`.
    AtomicOp = LLVMAtomicRMWBinOp {
    Xchg = LLVMAtomicRMWBinOpXchg, Add = LLVMAtomicRMWBinOpAdd, Sub = LLVMAtomicRMWBinOpSub,
    And = LLVMAtomicRMWBinOpAnd, Nand = LLVMAtomicRMWBinOpNand, Or = LLVMAtomicRMWBinOpOr, Xor = LLVMAtomicRMWBinOpXor,
    Max = LLVMAtomicRMWBinOpMax, Min = LLVMAtomicRMWBinOpMin, UMax = LLVMAtomicRMWBinOpUMax, UMin = LLVMAtomicRMWBinOpUMin,
    FAdd = LLVMAtomicRMWBinOpFAdd, FSub = LLVMAtomicRMWBinOpFSub, FMax = LLVMAtomicRMWBinOpFMax, FMin = LLVMAtomicRMWBinOpFMin,
    FMaximum = LLVMAtomicRMWBinOpFMaximum, FMinimum = LLVMAtomicRMWBinOpFMinimum,
    UIncWrap = LLVMAtomicRMWBinOpUIncWrap, UDecWrap = LLVMAtomicRMWBinOpUDecWrap,
    USubCond = LLVMAtomicRMWBinOpUSubCond, USubSat = LLVMAtomicRMWBinOpUSubSat,
});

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
