//! Casts between numbers and pointers.

use ir::{FloatPredicate, Opcode, Type, Value};

use super::Build;
use crate::Result;
use crate::checks::{mismatch, require};

impl<'a> Build<'a> {
    /// Returns `value` itself if it has type `to`.
    pub(crate) fn cast(&self, opcode: Opcode, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        if value.ty() == to {
            return Ok(value);
        }
        self.llvm().try_cast(opcode, value, to).ok_or_else(|| mismatch(&[value.ty(), to]))
    }

    /// Truncates or extends an integer. A scalar constant stays one.
    pub(crate) fn resize(&self, value: Value<'a>, to: Type<'a>, is_signed: bool) -> Result<Value<'a>> {
        let from = value.ty();
        require(from.is_int() && to.is_int(), &[from, to])?;
        if from == to {
            return Ok(value);
        }
        if !to.is_vector() && value.as_uint().is_some() {
            return Ok(self.llvm().resize(value, to, is_signed));
        }
        let extend = if is_signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast(if to.bits() < from.bits() { Opcode::Trunc } else { extend }, value, to)
    }

    /// A pointer in another address space.
    pub(crate) fn in_space(&self, pointer: Value<'a>, space: u32) -> Result<Value<'a>> {
        self.cast(Opcode::AddrSpaceCast, pointer, self.context.pointer(space))
    }

    pub(crate) fn resize_float(&self, mut value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        if value.ty() != to && value.ty().bits() == to.bits() {
            // Between half and bfloat; float holds both exactly.
            value = self.cast(Opcode::FPExt, value, to.with_scalar(self.context.float(32)))?;
        }
        self.cast(if to.bits() < value.ty().bits() { Opcode::FPTrunc } else { Opcode::FPExt }, value, to)
    }

    /// Rounds to half and back. What would be a denormal half becomes a zero.
    pub(crate) fn quantize(&self, value: Value<'a>) -> Result<Value<'a>> {
        const LEAST_NORMAL_HALF: f64 = 1.0 / 16384.0;
        let ty = value.ty();
        require(ty.is_float(), &[ty])?;
        let rounded =
            self.resize_float(self.resize_float(value, ty.with_scalar(self.context.float(16)))?, ty)?;
        let magnitude = self.float_intrinsic("fabs", &[rounded])?;
        let is_tiny = self.fcmp(FloatPredicate::Olt, magnitude, ty.real(LEAST_NORMAL_HALF))?;
        self.select(is_tiny, self.float_intrinsic("copysign", &[ty.zero(), rounded])?, rounded)
    }

    /// The same bits as another type. Pointers go through integers of their width.
    pub(crate) fn reinterpret(&self, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let from = value.ty();
        let as_numbers = |ty: Type<'a>| match ty.scalar().is_pointer() {
            true => ty.with_int(self.output.layout().pointer_bits(ty.space())),
            false => ty,
        };
        // PoCL 7 crashes on a work-group variable that a function passes straight to a call, so this cast stays.
        if from == to && value.as_global().is_some() && from.space() == builtins::space::LOCAL {
            return Ok(self.llvm().try_cast(Opcode::BitCast, value, to).unwrap_or(value));
        }
        if from.scalar().is_pointer() && to.scalar().is_pointer() && from.with_int(1) == to.with_int(1) {
            return self.cast(Opcode::AddrSpaceCast, value, to);
        }
        let bits = self.cast(Opcode::PtrToInt, value, as_numbers(from))?;
        self.cast(Opcode::IntToPtr, self.cast(Opcode::BitCast, bits, as_numbers(to))?, to)
    }
}
