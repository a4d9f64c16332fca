//! Arithmetic, comparisons and casts.

use llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::{FloatPredicate, IntPredicate, Opcode, Type, Value, ValueKind};

macro_rules! binary_operations {
    ($($name:ident: $opcode:ident),*) => {$(
        pub fn $name(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl<'c> Builder<'c> {
    /// Leaves out integer operations that a zero makes trivial, so that expansions need no special cases.
    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        use Opcode::*;
        assert_eq!(left.ty(), right.ty(), "operands of {opcode:?}");
        assert!(if left.ty().is_int() {
            opcode.is_int_binary()
        } else {
            left.ty().is_float() && opcode.is_float_binary()
        });
        match opcode {
            Add | Sub | Or | Xor | Shl | LShr | AShr if right.is_zero() => left,
            Add | Or | Xor if left.is_zero() => right,
            Mul | And if right.is_zero() => right,
            Mul | And | Shl | LShr | AShr if left.is_zero() => left,
            _ => self.value(llvm!(LLVMBuildBinOp(self.raw, opcode.raw(), left.raw(), right.raw(), UNNAMED))),
        }
    }

    binary_operations!(add: Add, sub: Sub, mul: Mul, and: And, or: Or, xor: Xor, shl: Shl, lshr: LShr, ashr: AShr);
    binary_operations!(fadd: FAdd, fsub: FSub, fmul: FMul, fdiv: FDiv);

    pub fn shl_by(&self, value: Value<'c>, bits: u32) -> Value<'c> {
        self.shl(value, value.ty().uint(bits.into()))
    }

    pub fn lshr_by(&self, value: Value<'c>, bits: u32) -> Value<'c> {
        self.lshr(value, value.ty().uint(bits.into()))
    }

    pub fn ashr_by(&self, value: Value<'c>, bits: u32) -> Value<'c> {
        self.ashr(value, value.ty().uint(bits.into()))
    }

    pub fn not(&self, value: Value<'c>) -> Value<'c> {
        self.xor(value, value.ty().int(-1))
    }

    pub fn neg(&self, value: Value<'c>) -> Value<'c> {
        self.sub(value.ty().zero(), value)
    }

    pub fn fneg(&self, value: Value<'c>) -> Value<'c> {
        assert!(value.ty().is_float());
        self.value(llvm!(LLVMBuildFNeg(self.raw, value.raw(), UNNAMED)))
    }

    pub fn icmp(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_eq!(left.ty(), right.ty(), "operands of icmp");
        assert!(left.ty().is_int() || left.ty().scalar().is_pointer());
        self.value(llvm!(LLVMBuildICmp(self.raw, predicate.raw(), left.raw(), right.raw(), UNNAMED)))
    }

    pub fn is_zero(&self, value: Value<'c>) -> Value<'c> {
        self.icmp(IntPredicate::Eq, value, value.ty().zero())
    }

    pub fn is_not_zero(&self, value: Value<'c>) -> Value<'c> {
        self.icmp(IntPredicate::Ne, value, value.ty().zero())
    }

    pub fn is_negative(&self, value: Value<'c>) -> Value<'c> {
        self.icmp(IntPredicate::Slt, value, value.ty().zero())
    }

    pub fn fcmp(&self, predicate: FloatPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert!(left.ty() == right.ty() && left.ty().is_float(), "operands of fcmp");
        self.value(llvm!(LLVMBuildFCmp(self.raw, predicate.raw(), left.raw(), right.raw(), UNNAMED)))
    }

    pub fn select(&self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> {
        assert_eq!(yes.ty(), no.ty(), "arms of select");
        assert!(
            condition.ty().is_bool()
                && (!condition.ty().is_vector() || condition.ty().lanes() == yes.ty().lanes())
        );
        match condition.as_uint() {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => {
                self.value(llvm!(LLVMBuildSelect(self.raw, condition.raw(), yes.raw(), no.raw(), UNNAMED)))
            }
        }
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        *self.instruction(llvm!(LLVMBuildFreeze(self.raw, value.raw(), UNNAMED)))
    }

    /// Returns `value` itself if it has type `to`.
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        if value.ty() == to {
            return value;
        }
        assert!(is_valid_cast(opcode, value.ty(), to), "{opcode:?} from {} to {to}", value.ty());
        let regrouped = (opcode == Opcode::BitCast).then(|| self.regroup_constant(value, to)).flatten();
        regrouped.unwrap_or_else(|| {
            self.value(llvm!(LLVMBuildCast(self.raw, opcode.raw(), value.raw(), to.raw(), UNNAMED)))
        })
    }

    /// Folds a bitcast of plain numbers that changes their shape. LLVM would make an expression of it, and give
    /// a scalar a vector of one lane to travel in.
    fn regroup_constant(&self, value: Value<'c>, to: Type<'c>) -> Option<Value<'c>> {
        let from = value.ty();
        if !value.is_constant() || from.lanes() == to.lanes() && from.is_vector() == to.is_vector() {
            return None;
        }
        let words = |index: u32| match if from.is_vector() { value.member(index.into())? } else { value } {
            lane if lane.kind() == ValueKind::Undefined => from.scalar().zero().words(),
            lane => lane.words(),
        };
        let sources: Vec<_> = (0..from.lanes()).map(words).collect::<Option<_>>()?;
        let (from_bits, to_bits) = (from.bits() as usize, to.bits() as usize);
        let lane = |index: usize| {
            let mut words = vec![0; to_bits.div_ceil(64)];
            for (bit, at) in (0..to_bits).zip(index * to_bits..) {
                let (source, position) = (&sources[at / from_bits], at % from_bits);
                words[bit / 64] |= (source[position / 64] >> (position % 64) & 1) << (bit % 64);
            }
            self.bitcast(to.scalar().as_int().with_words(&words), to.scalar())
        };
        Some(self.join_lanes(to, &(0..to.lanes() as usize).map(lane).collect::<Vec<_>>()))
    }

    pub fn bitcast(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.cast(Opcode::BitCast, value, to)
    }

    /// Truncates or extends an integer.
    pub fn resize(&self, value: Value<'c>, to: Type<'c>, is_signed: bool) -> Value<'c> {
        let extend = if is_signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast(if to.bits() < value.ty().bits() { Opcode::Trunc } else { extend }, value, to)
    }

    pub fn zext_or_trunc(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.resize(value, to, false)
    }

    pub fn sext_or_trunc(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.resize(value, to, true)
    }

    /// The bits of a number or a pointer, or of a vector of them, as integers.
    pub fn to_bits(&self, value: Value<'c>) -> Value<'c> {
        let ty = value.ty();
        match ty.scalar().is_pointer() {
            true => {
                self.cast(Opcode::PtrToInt, value, ty.with_int(self.module.layout().pointer_bits(ty.space())))
            }
            false => self.bitcast(value, ty.as_int()),
        }
    }

    /// The reverse of [`Self::to_bits`].
    pub fn bits_as(&self, bits: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.cast(if to.scalar().is_pointer() { Opcode::IntToPtr } else { Opcode::BitCast }, bits, to)
    }
}

fn is_valid_cast(opcode: Opcode, from: Type<'_>, to: Type<'_>) -> bool {
    use Opcode::*;
    let is_number = |ty: Type<'_>| ty.is_int() || ty.is_float();
    let is_pointer = |ty: Type<'_>| ty.scalar().is_pointer();
    let total_bits = |ty: Type<'_>| u64::from(ty.bits()) * u64::from(ty.lanes());
    let same_shape = from.is_vector() == to.is_vector() && from.lanes() == to.lanes();
    match opcode {
        BitCast if is_pointer(from) => from.scalar() == to.scalar() && from.lanes() == to.lanes(),
        BitCast => is_number(from) && is_number(to) && total_bits(from) == total_bits(to),
        _ if !same_shape => false,
        Trunc => from.is_int() && to.is_int() && from.bits() > to.bits(),
        ZExt | SExt => from.is_int() && to.is_int() && from.bits() < to.bits(),
        FPTrunc => from.is_float() && to.is_float() && from.bits() > to.bits(),
        FPExt => from.is_float() && to.is_float() && from.bits() < to.bits(),
        FPToUI | FPToSI => from.is_float() && to.is_int(),
        UIToFP | SIToFP => from.is_int() && to.is_float(),
        PtrToInt | PtrToAddr => is_pointer(from) && to.is_int(),
        IntToPtr => from.is_int() && is_pointer(to),
        AddrSpaceCast => is_pointer(from) && is_pointer(to),
        _ => false,
    }
}
