//! Types with the layout of another, for places where OpenCL C refuses the original.

use super::{Kind, Num, Parts, Ty, Types};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Twin {
    /// Integers for floats: no constant expression of C gives a NaN its payload.
    Bits,
    /// Integers for the pointers, `bool`s and `half`s that a struct may not bring into a kernel.
    Argument,
}

impl Types<'_> {
    /// `ty` itself if it has nothing to replace.
    pub fn twin(&self, ty: Ty, twin: Twin) -> Result<Ty> {
        let mut pending = vec![ty];
        while let Some(&next) = pending.last() {
            if self.known_twin(next, twin).is_some() {
                pending.pop();
                continue;
            }
            let mut parts = self.body(next)?.parts.clone();
            let (types, waiting) = (parts.types(), pending.len());
            pending.extend(types.iter().filter(|&&part| self.known_twin(part, twin).is_none()));
            if pending.len() > waiting {
                continue;
            }
            let replace = |ty: &mut Ty| *ty = self.known_twin(*ty, twin).unwrap_or(*ty);
            match &mut parts {
                Parts::Members { members, .. } => {
                    members.iter_mut().for_each(|member| replace(&mut member.ty))
                }
                Parts::Elements { element, .. } => replace(element),
            }
            let mut made = next;
            if let (Ty::Aggregate(original), false) = (next, parts.types() == types) {
                let ending = if twin == Twin::Bits { "bits" } else { "argument" };
                let tag = format!("{}_{ending}", self.aggregates.borrow()[original as usize].tag);
                let index = self.reserve(tag);
                self.complete(index, parts)?;
                made = Ty::Aggregate(index);
            }
            self.twins.borrow_mut().insert((next, twin), made);
        }
        Ok(self.known_twin(ty, twin).unwrap_or(ty))
    }

    fn known_twin(&self, ty: Ty, twin: Twin) -> Option<Ty> {
        Some(match (ty, twin) {
            (Ty::Aggregate(_), _) => *self.twins.borrow().get(&(ty, twin))?,
            (Ty::Number(number), Twin::Bits) if number.kind == Kind::Float => number.unsigned().into(),
            (Ty::Number(number), Twin::Argument) if number == Num::BOOL || number.lane() == Num::HALF => {
                number.unsigned().into()
            }
            (Ty::Pointer(_), Twin::Argument) => self.size_type().into(),
            _ => ty,
        })
    }
}
