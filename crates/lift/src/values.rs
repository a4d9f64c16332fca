//! The table from ids to values.

use ir::Value;
use module::spirv::{Decoration, Op};
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::survey::Survey;
use crate::words::alignment;

/// What is known about one id.
#[derive(Clone, Copy, Default)]
struct Slot<'a> {
    value: Option<Value<'a>>,
    /// The function in which `value` can be used; zero for all.
    owner: Id,
    /// The value is built only where it is needed.
    is_late: bool,
}

pub(crate) struct Values<'a> {
    survey: &'a Survey<'a>,
    /// By id.
    slots: Vec<Slot<'a>>,
    /// The function being lifted; zero outside functions.
    function: Id,
}

impl<'a> Values<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>) -> Self {
        Self { survey, slots: vec![Slot::default(); survey.input.id_bound()], function: 0 }
    }

    /// What is set from now on belongs to `function`, or for zero to all.
    pub(crate) fn enter(&mut self, function: Id) {
        self.function = function;
    }

    /// The value of `id`, if it has one that can be used here.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<Value<'a>> {
        self.slots.get(id as usize).filter(|slot| slot.owner == self.function || slot.owner == 0)?.value
    }

    /// The last value of `id`, in whichever function.
    pub(crate) fn anywhere(&self, id: Id) -> Option<Value<'a>> {
        self.slots.get(id as usize)?.value
    }

    #[inline]
    pub(crate) fn set(&mut self, id: Id, value: Value<'a>) {
        let slot = &mut self.slots[id as usize];
        (slot.value, slot.owner) = (Some(value), self.function);
    }

    /// Leaves the value of `id` to be built where it is needed.
    pub(crate) fn postpone(&mut self, id: Id) {
        self.slots[id as usize] = Slot { value: None, owner: self.function, is_late: true };
    }

    #[inline]
    pub(crate) fn is_late(&self, id: Id) -> bool {
        self.slots[id as usize].is_late
    }

    /// The definition of `id`, if it is an `op` of this function whose value has been put off.
    pub(crate) fn postponed(&self, id: Id, op: Op) -> Option<Instruction<'a>> {
        let slot = self.slots[id as usize];
        (slot.is_late && slot.owner == self.function)
            .then(|| self.survey.definition(id))
            .filter(|definition| definition.opcode() == op)
    }

    /// Why [`Self::get`] gives nothing.
    #[cold]
    pub(crate) fn absence(&self, id: Id) -> Diagnostic {
        let definition = self.survey.definition(id);
        Diagnostic::invalid(match self.slots[id as usize] {
            _ if !definition.form.has_type || definition.opcode() == Op::Function => {
                format!("%{id} is an Op{}, not a value", definition.form.name)
            }
            Slot { is_late: true, .. } if self.function == 0 => {
                format!("%{id} cannot be computed at compile time")
            }
            Slot { value: Some(_), .. } | Slot { is_late: true, .. } => {
                format!("%{id} belongs to another function")
            }
            _ => format!("%{id} is used before it is defined, or has no value"),
        })
    }

    /// The value of `id`, which must be an integer constant.
    pub(crate) fn literal(&self, id: Id) -> Result<u64> {
        let value = self.get(id);
        match value.and_then(Value::as_uint) {
            Some(number) => Ok(number),
            None if value.is_some() || self.is_late(id) && self.function != 0 => {
                Err(Diagnostic::invalid(format!("%{id} is no integer constant")))
            }
            None => Err(self.absence(id)),
        }
    }

    /// [`Self::literal`], for what LLVM holds in 32 bits.
    pub(crate) fn small_literal(&self, id: Id) -> Result<u32> {
        u32::try_from(self.literal(id)?)
            .map_err(|_| Diagnostic::invalid(format!("%{id} does not fit 32 bits")))
    }

    /// What Alignment or AlignmentId says about `id`.
    pub(crate) fn stated_alignment(&self, id: Id) -> Result<Option<u32>> {
        let bytes = match self.survey.literal(id, Decoration::AlignmentId) {
            Some(constant) => Some(self.small_literal(constant)?),
            None => self.survey.literal(id, Decoration::Alignment),
        };
        Ok(bytes.and_then(alignment))
    }
}
