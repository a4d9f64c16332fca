//! The types of a module. [`Types`] reads them, lays them out and spells them.

mod declare;
mod layout;
mod number;
mod opaque;
mod spell;
mod twins;
mod ty;

use std::cell::RefCell;
use std::rc::Rc;

use module::{Diagnostic, Id, Module};
use rustc_hash::FxHashMap;

pub use layout::{Member, Part, Parts};
pub use number::{Kind, Num};
pub use opaque::{Image, Token, access_keyword};
pub use twins::Twin;
pub use ty::{Pointer, Space, Ty};

use crate::Result;
use crate::dialect::Dialect;
use crate::names::Names;
use layout::Aggregate;

pub struct Types<'m> {
    module: &'m Module,
    names: Rc<Names>,
    dialect: Rc<Dialect>,
    pub pointer_bits: u8,
    by_id: FxHashMap<Id, Ty>,
    /// Each with its own depth of pointers.
    pointees: RefCell<Vec<(Ty, u32)>>,
    pointee_positions: RefCell<FxHashMap<Ty, u32>>,
    aggregates: RefCell<Vec<Aggregate>>,
    /// The aggregates that have a body, each after its parts.
    completed: RefCell<Vec<u32>>,
    byte_arrays: RefCell<FxHashMap<u64, Ty>>,
    twins: RefCell<FxHashMap<(Ty, Twin), Ty>>,
    mentions: RefCell<spell::Mentions>,
    pub has_handles: bool,
}

impl<'m> Types<'m> {
    pub fn new(module: &'m Module, names: Rc<Names>, dialect: Rc<Dialect>, pointer_bits: u8) -> Self {
        Self {
            module,
            names,
            dialect,
            pointer_bits,
            by_id: FxHashMap::default(),
            pointees: RefCell::default(),
            pointee_positions: RefCell::default(),
            aggregates: RefCell::default(),
            completed: RefCell::default(),
            byte_arrays: RefCell::default(),
            twins: RefCell::default(),
            mentions: RefCell::default(),
            has_handles: false,
        }
    }

    pub fn get(&self, id: Id) -> Result<Ty> {
        let missing = || Diagnostic::invalid(format!("%{id} is not a type that is declared before its use"));
        self.by_id.get(&id).copied().ok_or_else(missing)
    }

    /// The type of the value `id`, if it is one.
    pub fn of_value(&self, id: Id) -> Option<Ty> {
        self.by_id.get(&self.module.definition(id)?.result_type).copied()
    }

    pub fn size_type(&self) -> Num {
        Num::integer(self.pointer_bits)
    }

    pub fn pointer_to(&self, space: Space, pointee: Ty) -> Ty {
        let depth = self.pointer_depth(pointee);
        let position = *self.pointee_positions.borrow_mut().entry(pointee).or_insert_with(|| {
            let mut pointees = self.pointees.borrow_mut();
            pointees.push((pointee, depth));
            pointees.len() as u32 - 1
        });
        Ty::Pointer(Pointer { space, pointee: position })
    }

    fn pointer_depth(&self, ty: Ty) -> u32 {
        ty.pointer().map_or(0, |pointer| self.pointees.borrow()[pointer.pointee as usize].1 + 1)
    }

    pub fn pointee(&self, pointer: Pointer) -> Ty {
        self.pointees.borrow()[pointer.pointee as usize].0
    }
}
