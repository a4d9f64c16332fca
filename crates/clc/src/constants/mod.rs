//! Constants as data, and numbers as C text.

mod floats;
mod literal;

use std::rc::Rc;

use builtins::opencl::images::Sampler;
use module::{Diagnostic, Id};
use rustc_hash::FxHashMap;

pub use floats::{float_bits, float_value};
pub use literal::number_literal;

use crate::types::{Kind, Num, Ty};
use crate::{Result, ensure};

#[derive(Clone)]
pub enum Data {
    /// Null. It stands for undefined values too.
    Zero,
    Bits(u64),
    Parts(Rc<[Constant]>),
    /// In a pointer or an integer.
    Address {
        variable: Id,
        offset: i64,
    },
    Sampler(Sampler),
    /// What only a function can compute, if anything can.
    Unfolded,
}

#[derive(Clone)]
pub struct Constant {
    pub ty: Ty,
    pub data: Data,
    pub has_nan: bool,
    /// Whether it depends on an address. A function computes such a constant from its instruction.
    pub is_computed: bool,
}

impl Constant {
    pub fn new(ty: Ty, data: Data) -> Self {
        let (has_nan, is_computed) = match (&data, ty) {
            (&Data::Bits(bits), Ty::Number(number)) => {
                (number.kind == Kind::Float && float_value(number, bits).is_nan(), false)
            }
            (Data::Parts(parts), _) => {
                (parts.iter().any(|part| part.has_nan), parts.iter().any(|part| part.is_computed))
            }
            _ => (false, matches!(data, Data::Address { .. } | Data::Unfolded)),
        };
        Self { ty, data, has_nan, is_computed }
    }

    /// The bits of a scalar or a pointer.
    pub fn bits(&self) -> Option<u64> {
        match (&self.data, self.ty) {
            (&Data::Bits(bits), _) => Some(bits),
            (Data::Zero, Ty::Number(Num { lanes: 1, .. }) | Ty::Pointer(_)) => Some(0),
            _ => None,
        }
    }

    /// Whether it is null, or a scalar or a flat composite of zeros.
    pub fn is_zero(&self) -> bool {
        match &self.data {
            Data::Parts(parts) => parts.iter().all(|part| part.bits() == Some(0)),
            data => matches!(data, Data::Zero | Data::Bits(0)),
        }
    }

    /// The bits in each lane of a scalar or a vector.
    pub fn lanes(&self) -> Option<Vec<u64>> {
        let number = self.ty.number()?;
        match &self.data {
            Data::Zero => Some(vec![0; number.lanes.into()]),
            Data::Parts(parts) => parts.iter().map(Self::bits).collect(),
            _ => Some(vec![self.bits()?]),
        }
    }

    pub fn from_lanes(number: Num, lanes: &[u64]) -> Self {
        let lane = |&bits: &u64| Self::new(number.lane().into(), Data::Bits(bits & number.all_ones()));
        match lanes {
            [only] => lane(only),
            _ => Self::new(number.into(), Data::Parts(lanes.iter().map(lane).collect())),
        }
    }
}

/// The module's constants, with the address of each variable outside functions.
#[derive(Default)]
pub struct Constants(FxHashMap<Id, Constant>);

impl Constants {
    pub fn insert(&mut self, id: Id, constant: Constant) {
        self.0.insert(id, constant);
    }

    pub fn get(&self, id: Id) -> Option<&Constant> {
        self.0.get(&id)
    }

    pub fn is_computed(&self, id: Id) -> bool {
        self.get(id).is_some_and(|constant| constant.is_computed)
    }

    pub fn expect(&self, id: Id) -> Result<&Constant> {
        let missing =
            || Diagnostic::invalid(format!("%{id} is not a constant that is defined before its use"));
        self.get(id).ok_or_else(missing)
    }

    /// The value of `id`, if it is a scalar integer that is known now.
    pub fn known(&self, id: Id) -> Option<u64> {
        let constant = self.get(id)?;
        constant.ty.number().filter(|number| number.kind == Kind::Integer).and(constant.bits())
    }

    pub fn known_signed(&self, id: Id) -> Option<i64> {
        Some(self.get(id)?.ty.number()?.sign_extend(self.known(id)?))
    }

    pub fn literal_integer(&self, id: Id) -> Result<u64> {
        self.known(id).ok_or_else(|| Diagnostic::invalid(format!("%{id} is not a constant integer")))
    }
}

/// `constant` as a value of type `ty`. Producers disagree with themselves about what pointers point to.
pub fn retyped(constant: &Constant, ty: Ty) -> Result<Constant> {
    let are_pointers = constant.ty.pointer().is_some() && ty.pointer().is_some();
    ensure(constant.ty == ty || are_pointers, "a constant has the wrong type")?;
    Ok(Constant { ty, ..constant.clone() })
}
