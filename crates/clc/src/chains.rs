//! Access chains as a series of steps, for constants and functions alike.

use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::constants::Constants;
use crate::types::{Part, Ty, Types};

/// The operands of any of the access chain instructions.
pub struct Chain<'m> {
    /// What an untyped chain takes its base to point to.
    base_type: Option<Id>,
    pub base: Id,
    pub element: Option<Id>,
    pub indices: &'m [Id],
    pub is_in_bounds: bool,
}

impl<'m> Chain<'m> {
    pub fn of(instruction: Instruction<'m>) -> Option<Self> {
        let (is_untyped, has_element, is_in_bounds) = match instruction.op()? {
            Op::AccessChain => (false, false, false),
            Op::InBoundsAccessChain => (false, false, true),
            Op::PtrAccessChain => (false, true, false),
            Op::InBoundsPtrAccessChain => (false, true, true),
            Op::UntypedAccessChainKHR => (true, false, false),
            Op::UntypedInBoundsAccessChainKHR => (true, false, true),
            Op::UntypedPtrAccessChainKHR => (true, true, false),
            Op::UntypedInBoundsPtrAccessChainKHR => (true, true, true),
            _ => return None,
        };
        let mut indices = instruction.operands;
        let mut next = |is_present: bool| if is_present { indices.split_off_first().copied() } else { None };
        let (base_type, base, element) = (next(is_untyped), next(true)?, next(has_element));
        Some(Self { base_type, base, element, indices, is_in_bounds })
    }
}

pub enum Step {
    /// Past whole objects.
    Element {
        index: Id,
        stride: u64,
    },
    Array {
        index: Id,
        stride: u64,
    },
    Lane {
        index: Id,
        stride: u64,
    },
    Member(Part),
}

pub struct Path {
    pub start: Ty,
    pub steps: Vec<Step>,
    pub end: Ty,
}

impl Path {
    /// The distance in bytes, if every index is known.
    pub fn constant_offset(&self, constants: &Constants) -> Option<i64> {
        self.steps.iter().try_fold(0i64, |sum, step| {
            Some(sum.wrapping_add(match *step {
                Step::Member(ref part) => part.offset as i64,
                Step::Element { index, stride }
                | Step::Array { index, stride }
                | Step::Lane { index, stride } => constants.known_signed(index)?.wrapping_mul(stride as i64),
            }))
        })
    }
}

impl Chain<'_> {
    /// Follows the chain from a base of type `base`.
    pub fn walk(&self, base: Ty, types: &Types<'_>, constants: &Constants) -> Result<Path> {
        let base = base.pointer().ok_or_else(|| Diagnostic::invalid("the base is not a pointer"))?;
        let start = self.base_type.map_or(Ok(types.pointee(base)), |ty| types.get(ty))?;
        let mut path = Path { start, steps: Vec::new(), end: start };
        if let Some(index) = self.element.filter(|&index| constants.known(index) != Some(0)) {
            path.steps.push(Step::Element { index, stride: types.layout(start)?.size });
        }
        for &index in self.indices {
            let composite = path.end;
            let step = if let Some(element) = types.element(composite)? {
                let stride = types.layout(element)?.size;
                path.end = element;
                if composite.number().is_some() {
                    Step::Lane { index, stride }
                } else {
                    Step::Array { index, stride }
                }
            } else {
                let part = types.part(composite, constants.literal_integer(index)?)?;
                path.end = part.ty;
                Step::Member(part)
            };
            path.steps.push(step);
        }
        Ok(path)
    }
}
