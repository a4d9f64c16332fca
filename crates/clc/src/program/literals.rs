//! Constants as C text, with the addresses of the variables that they mention.

use builtins::opencl::images::Sampler;
use module::Id;

use super::Program;
use crate::constants::{Constant, Data, number_literal};
use crate::types::{Kind, Num, Parts, Space, Ty};
use crate::{Result, inexpressible, limits};

const PARTS_IN_A_LINE: usize = 16;

fn sampler_flags(sampler: Sampler) -> String {
    let addressing =
        ["NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"][sampler.addressing as usize];
    let normalized = if sampler.is_normalized { "TRUE" } else { "FALSE" };
    let filter = ["NEAREST", "LINEAR"][sampler.filter as usize];
    format!("CLK_ADDRESS_{addressing} | CLK_NORMALIZED_COORDS_{normalized} | CLK_FILTER_{filter}")
}

impl Program<'_> {
    pub fn zero(&self, ty: Ty) -> Result<String> {
        let spelled = self.types.spell(ty)?;
        Ok(match ty {
            Ty::Number(number) => number_literal(number, &[0]),
            Ty::Token(token) => token.null().into(),
            Ty::Aggregate(_) => format!("({spelled}){{}}"),
            _ => format!("({spelled})0"),
        })
    }

    /// A constant that is neither an aggregate with parts nor computed. `ty` is its type or a twin of that.
    pub fn literal(&self, constant: &Constant, ty: Ty) -> Result<String> {
        let unknown = || inexpressible("an initializer that is not an address plus a constant");
        match (&constant.data, ty) {
            (Data::Zero, _) => self.zero(ty),
            (&Data::Sampler(sampler), _) => Ok(sampler_flags(sampler)),
            (&Data::Address { variable, offset }, _) => self.address(variable, offset, ty),
            (&Data::Bits(bits), Ty::Pointer(_)) => {
                Ok(format!("({}){}", self.types.spell(ty)?, number_literal(self.types.size_type(), &[bits])))
            }
            (_, Ty::Number(number)) => {
                self.types.mention_number(number);
                Ok(number_literal(number, &constant.lanes().ok_or_else(unknown)?))
            }
            _ => Err(unknown()),
        }
    }

    fn address(&self, variable: Id, offset: i64, ty: Ty) -> Result<String> {
        let (space, name) = self.program_scope_variable(variable)?;
        let is_reachable = |to: Space| to == space || to == Space::Generic && space != Space::Constant;
        if ty.pointer().is_some_and(|pointer| !is_reachable(pointer.space)) {
            return Err(inexpressible(format_args!("a cast from the {} address space", space.keyword())));
        }
        let spelled = self.types.spell(ty)?;
        Ok(match offset {
            0 => format!("({spelled})&{name}"),
            _ => format!("({spelled})(({} uchar *)&{name} + {offset}l)", space.keyword()),
        })
    }

    /// What follows the `=` of a variable of type `ty`, which is the constant's type or a twin of that.
    pub fn initializer(&self, constant: &Constant, ty: Ty) -> Result<String> {
        let (mut text, mut open, mut next) = (String::new(), Vec::new(), Some((constant, ty)));
        loop {
            match next.take() {
                Some((Constant { data: Data::Parts(parts), .. }, ty @ Ty::Aggregate(_))) => {
                    let body = self.types.body(ty)?;
                    text += if matches!(body.parts, Parts::Elements { .. }) { "{{" } else { "{" };
                    self.budget.spend(parts.len())?;
                    open.push((parts, body, 0));
                }
                Some((Constant { data: Data::Zero, .. }, Ty::Aggregate(_))) => text += "{}",
                Some((leaf, ty)) => text += &self.leaf(leaf, self.types.stored(ty))?,
                None => {}
            }
            limits::check_output(text.len())?;
            let Some((parts, body, position)) = open.last_mut() else { return Ok(text) };
            let Some(part) = parts.get(*position) else {
                text += if matches!(body.parts, Parts::Elements { .. }) { "}}" } else { "}" };
                open.pop();
                continue;
            };
            if *position > 0 {
                let is_line_full = *position % PARTS_IN_A_LINE == 0 || matches!(part.ty, Ty::Aggregate(_));
                text += if is_line_full { ",\n    " } else { ", " };
            }
            next = Some(match &body.parts {
                Parts::Members { members, .. } => (part, members[*position].ty),
                Parts::Elements { element, .. } => (part, *element),
            });
            *position += 1;
        }
    }

    /// An initializer converts, so narrow integers need no cast.
    fn leaf(&self, constant: &Constant, ty: Ty) -> Result<String> {
        match (ty, constant.bits()) {
            (Ty::Number(Num { kind: Kind::Integer, bits: 8 | 16, lanes: 1 }), Some(bits)) => {
                Ok(bits.to_string())
            }
            _ => self.literal(constant, ty),
        }
    }
}
