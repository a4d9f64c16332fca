//! Single instructions, and the short sequences that many operations share.

use std::fmt::Display;

use super::{Value, Writer};
use crate::types::{Shape, Type, int, list};

/// As LLVM writes it for every type of float.
const QUIET_NAN: &str = "0x7FF8000000000000";

impl Writer<'_> {
    pub(crate) fn shuffle(
        &self,
        first: &Value,
        second: &Value,
        picks: impl IntoIterator<Item = u32>,
    ) -> Value {
        let picks: Vec<_> = picks.into_iter().map(|lane| Value::new(int(32), lane)).collect();
        let ty = first.shape().vector(picks.len() as u32);
        self.emit(ty, format!("shufflevector {first}, {second}, {} <{}>", ty.with_int(32), list(picks)))
    }

    pub(crate) fn binary(&self, opcode: &str, left: &Value, right: &Value) -> Value {
        self.emit(&left.ty, format!("{opcode} {left}, {}", right.name))
    }

    /// With a constant in every lane on the right.
    pub(crate) fn binary_by(&self, opcode: &str, left: &Value, right: impl Display) -> Value {
        self.binary(opcode, left, &Value::splat(left.shape(), right))
    }

    pub(crate) fn compare(&self, predicate: &str, left: &Value, right: &Value) -> Value {
        let opcode = if left.shape().is_float() { "fcmp" } else { "icmp" };
        self.emit(left.shape().mask(), format!("{opcode} {predicate} {left}, {}", right.name))
    }

    pub(crate) fn select(&self, condition: &Value, yes: &Value, no: &Value) -> Value {
        self.emit(&yes.ty, format!("select {condition}, {yes}, {no}"))
    }

    pub(crate) fn cast(&self, opcode: &str, value: &Value, to: Shape) -> Value {
        if value.shape() == to { value.clone() } else { self.emit(to, format!("{opcode} {value} to {to}")) }
    }

    /// Calls an intrinsic. The parser adds the types to its name, and its declaration.
    pub(crate) fn call(&self, ty: impl Into<Type>, name: &str, arguments: &[&dyn Display]) -> Value {
        let ty = ty.into();
        self.emit(&ty, format!("call {ty} @llvm.{name}({})", list(arguments)))
    }

    pub(crate) fn call_void(&self, name: &str, arguments: &[&dyn Display]) {
        self.line(format!("call void @llvm.{name}({})", list(arguments)));
    }

    pub(crate) fn member(&self, whole: &Value, index: u32) -> Value {
        self.emit(&whole.ty.members()[index as usize], format!("extractvalue {whole}, {index}"))
    }

    /// A scalar is its own lane.
    pub(crate) fn lane(&self, value: &Value, index: u32) -> Value {
        match value.shape().is_vector() {
            true => self.emit(value.shape().lane(), format!("extractelement {value}, i32 {index}")),
            false => value.clone(),
        }
    }

    /// By way of whole bytes, since LLVM's x86 back end can lose insertions into a vector of `i1`.
    pub(crate) fn join_lanes(&self, ty: Shape, lane: impl Fn(u32) -> Value) -> Value {
        if !ty.is_vector() {
            return lane(0);
        }
        let wide = if ty.is_int() { ty.carrier() } else { ty };
        let joined = (0..ty.lanes()).fold(Value::zero(wide), |whole, index| {
            self.emit(
                wide,
                format!(
                    "insertelement {whole}, {}, i32 {index}",
                    self.cast("zext", &lane(index), wide.lane())
                ),
            )
        });
        self.cast("trunc", &joined, ty)
    }

    /// Some bytes on from one address, or from many.
    pub(crate) fn offset(&self, base: &Value, bytes: &Value) -> Value {
        let length = base.shape().length.or(bytes.shape().length);
        self.emit(Shape { length, ..base.shape() }, format!("getelementptr i8, {base}, {bytes}"))
    }

    /// Where subnormals may be lost, makes them all zero; and the least normal number, which one can round to.
    pub(crate) fn flush(&self, value: Value) -> Value {
        let (shape, whole) = (value.shape(), value.shape().as_int());
        if !self.flushes(shape) {
            return value;
        }
        let bits = self.cast("bitcast", &value, whole);
        let magnitude = self.binary_by("and", &bits, u64::MAX >> (65 - shape.bits()));
        let is_tiny = self.compare("ule", &magnitude, &Value::splat(whole, 1u64 << shape.fraction_bits()));
        self.cast("bitcast", &self.select(&is_tiny, &self.binary("xor", &bits, &magnitude), &bits), shape)
    }

    /// Gives every NaN the same bits. LLVM leaves open which NaN an operation returns.
    pub(crate) fn settle(&self, value: Value) -> Value {
        match value.ty.shape().filter(|shape| shape.is_float()) {
            Some(shape) => {
                let nan = Value::splat(shape, QUIET_NAN);
                self.flush(self.select(&self.compare("uno", &value, &value), &nan, &value))
            }
            None => value,
        }
    }
}
