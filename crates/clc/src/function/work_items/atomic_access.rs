//! The atomic functions of OpenCL C 1.2 and 2.0, on one word of 32 or 64 bits.

use builtins::opencl::atomics::{C11, LEGACY};
use module::spirv::Op;

use super::barriers::{Order, Reach};
use crate::dialect::{INT64_BASE_ATOMICS, INT64_EXTENDED_ATOMICS};
use crate::function::Body;
use crate::types::{Num, Space};
use crate::{Result, inexpressible};

pub struct Word {
    pub ty: Num,
    pub space: Space,
    pub address: String,
    pub order: Order,
    pub reach: Reach,
    pub is_legacy: bool,
}

impl Word {
    fn pointer(&self, ty: Num) -> String {
        let atomic = if self.is_legacy { "" } else { "atomic_" };
        format!("(volatile {} {atomic}{ty} *){}", self.space.keyword(), self.address)
    }

    fn legacy_name(&self, operation: &str) -> String {
        format!("{}_{operation}", if self.ty.bits == 64 { "atom" } else { "atomic" })
    }
}

impl Body<'_, '_> {
    /// Whether 1.2 can do it. Its atomics are relaxed, and atomic on their own device.
    pub fn has_legacy_atomics(&self, space: Space, order: Order, reach: Reach) -> Result<bool> {
        let dialect = &self.program.dialect;
        let is_plain = space != Space::Generic && order == Order::default() && reach <= Reach::Device;
        if is_plain && dialect.choose_legacy() {
            return Ok(true);
        }
        dialect.need_2_0("an atomic that is ordered, generic or shared between devices").map(|()| false)
    }

    fn need_width(&self, word: &Word, op: Op) {
        use Op::*;
        let is_extended = matches!(
            op,
            AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr | AtomicXor
        );
        if word.ty.bits == 64 {
            self.program.dialect.need_extension(INT64_BASE_ATOMICS);
            if is_extended || !word.is_legacy {
                self.program.dialect.need_extension(INT64_EXTENDED_ATOMICS);
            }
        }
    }

    /// Does `op`, which has at most one operand, and gives the value before it. A store gives nothing.
    pub fn atomic_call(&self, word: &Word, op: Op, operand: &str) -> Result<String> {
        self.need_width(word, op);
        let ty = word.ty.signed_if(matches!(op, Op::AtomicSMin | Op::AtomicSMax));
        let (pointer, mut order) = (word.pointer(ty), word.order);
        let (op, operand) = match op {
            // Each function of 1.2 writes, which read-only memory does not allow.
            Op::AtomicLoad if word.is_legacy => return Ok(format!("*{pointer}")),
            Op::AtomicStore if word.is_legacy => (Op::AtomicExchange, operand.into()),
            _ => (op, word.ty.reinterpret(operand, ty)),
        };
        let table = if word.is_legacy { &LEGACY[..] } else { &C11[..] };
        let found = table.iter().find(|row| row.1.contains(op));
        let &(name, _) = found.ok_or_else(|| inexpressible(format_args!("Op{op:?}")))?;
        if word.is_legacy {
            return Ok(format!("{}({pointer}, {operand})", word.legacy_name(name)));
        }
        order.releases &= op != Op::AtomicLoad;
        order.acquires &= op != Op::AtomicStore;
        let operand = if op == Op::AtomicLoad { String::new() } else { format!("{operand}, ") };
        Ok(format!("atomic_{name}_explicit({pointer}, {operand}{}, {})", order.name(), word.reach.name()))
    }

    /// Stores `desired` if the word holds what the variable `expected` does, and puts there what it held.
    pub fn compare_exchange(&mut self, word: &Word, expected: &str, desired: &str, failure: Order) {
        self.need_width(word, Op::AtomicCompareExchange);
        let pointer = word.pointer(word.ty);
        if word.is_legacy {
            return self.line(format_args!(
                "{expected} = {}({pointer}, {expected}, {desired});",
                word.legacy_name("cmpxchg")
            ));
        }
        let orders = format!("{}, {}", word.order.name(), Order { releases: false, ..failure }.name());
        let scope = word.reach.name();
        self.line(format_args!(
            "atomic_compare_exchange_strong_explicit({pointer}, &{expected}, {desired}, {orders}, {scope});"
        ));
    }

    /// A first guess at the word, for a loop that confirms it.
    pub fn peek(&self, word: &Word) -> String {
        match word.is_legacy {
            true => format!("*{}", word.pointer(word.ty)),
            false => format!(
                "atomic_load_explicit({}, {}, {})",
                word.pointer(word.ty),
                Order::default().name(),
                word.reach.name()
            ),
        }
    }
}
