//! A program's memory, from which it takes its inputs and in which it leaves its results.
//!
//! Every function has a parameter `%data`. That memory starts with a table that pointers point into and that
//! nothing writes. Inputs, results and scratch space follow, with random bytes between them.

use super::{Value, Writer};
use crate::types::{Shape, Type, int, list};

pub(super) const TABLE_BYTES: u32 = 128;
/// The largest alignment that a place in memory can ask for.
pub(crate) const MAX_ALIGNMENT: u32 = 64;

impl Writer<'_> {
    /// Returns the offset of new memory with random contents.
    pub(crate) fn reserve(&self, bytes: u32, alignment: u32) -> u32 {
        let (mut rows, filler) = (self.rows.borrow_mut(), self.fork());
        let start = (rows[0].len() as u32).next_multiple_of(alignment);
        let end = start + bytes + filler.below(4);
        rows.iter_mut().for_each(|row| row.resize_with(end as usize, || filler.word() as u8));
        start
    }

    pub(crate) fn address(&self, offset: u32) -> Value {
        self.offset(&Value::data(), &Value::new(int(64), offset))
    }

    pub(crate) fn alignment(&self) -> u32 {
        self.pick(&[1, 1, 2, 4, 8, 16, MAX_ALIGNMENT])
    }

    /// A value that no compiler can know, and that differs from row to row.
    pub(crate) fn input(&self, ty: &Type) -> Value {
        let Some(shape) = ty.shape() else {
            return ty.leaves().into_iter().fold(Value::new(ty, "poison"), |whole, (path, leaf)| {
                self.emit(ty, format!("insertvalue {whole}, {}, {}", self.input(&leaf.into()), list(path)))
            });
        };
        let (carrier, alignment) = (shape.carrier(), self.alignment());
        let start = self.reserve(carrier.bytes(), alignment);
        for row in self.rows.borrow_mut().iter_mut() {
            let bytes: Vec<_> = (0..shape.lanes()).flat_map(|_| self.lane_bytes(shape)).collect();
            row[start as usize..][..bytes.len()].copy_from_slice(&bytes);
        }
        let bits = self.emit(carrier, format!("load {carrier}, {}, align {alignment}", self.address(start)));
        match shape.is_pointer() {
            true => self.cast("addrspacecast", &self.offset(&Value::data(), &bits), shape),
            false => self.cast(if shape.is_float() { "bitcast" } else { "trunc" }, &bits, shape),
        }
    }

    /// A small number as an input, which is the same in every row.
    pub(crate) fn opaque(&self, shape: Shape, byte: u8) -> Value {
        let start = self.reserve(1, 1);
        self.rows.borrow_mut().iter_mut().for_each(|row| row[start as usize] = byte);
        self.cast("zext", &self.emit(int(8), format!("load i8, {}", self.address(start))), shape)
    }

    /// Writes a value to memory, where the routes are compared.
    pub(crate) fn observe(&self, value: &Value) {
        let Some(shape) = value.ty.shape() else {
            for (path, leaf) in value.ty.leaves() {
                self.observe(&self.emit(leaf, format!("extractvalue {value}, {}", list(path))));
            }
            return;
        };
        let bits = match shape.is_pointer() {
            true => self.distance(value, &Value::data(), shape.carrier()),
            false => self.cast(if shape.is_float() { "bitcast" } else { "zext" }, value, shape.carrier()),
        };
        let alignment = self.alignment();
        let address = self.address(self.reserve(shape.carrier().bytes(), alignment));
        self.line(format!("store {bits}, {address}, align {alignment}"));
    }

    /// How many bytes lie between `base` and one or many addresses in the same object.
    pub(crate) fn distance(&self, address: &Value, base: &Value, ty: Shape) -> Value {
        let mut base = self.cast("addrspacecast", base, address.shape().lane());
        if ty.is_vector() {
            base = self.offset(&base, &Value::zero(ty.with_int(32)));
        }
        self.binary("sub", &self.cast("ptrtoint", address, ty), &self.cast("ptrtoint", &base, ty))
    }
}
