//! `printf`. OpenCL C wants its format, and what `%s` prints, to be string literals.

use module::{Id, Instruction};

use crate::constants::Data;
use crate::function::{Body, mismatch};
use crate::syntax::string_literal;
use crate::types::{Kind, Num, Space, Ty};
use crate::{Result, inexpressible};

/// The letter of each conversion in `format`.
fn conversions(format: &[u8]) -> Vec<u8> {
    let (mut letters, mut bytes) = (Vec::new(), format.iter().copied());
    while bytes.any(|byte| byte == b'%') {
        letters
            .extend(bytes.find(|byte| b"%diouxXfFeEgGaAcsp".contains(byte)).filter(|&letter| letter != b'%'));
    }
    letters
}

impl Body<'_, '_> {
    pub fn printf(&mut self, instruction: Instruction<'_>, operands: &[Id]) -> Result<()> {
        self.result_scalar(instruction, Kind::Integer)?;
        let format = self.known_string(operands[0])?;
        let letters = format.as_deref().map(conversions).unwrap_or_default();
        let mut arguments = vec![match format {
            Some(format) => string_literal(&format),
            None if self.pointer(operands[0])?.0.space == Space::Constant => {
                self.pointing_to(operands[0], "char")?
            }
            None => return Err(inexpressible("a format that is neither known nor in constant memory")),
        }];
        for (position, &id) in operands[1..].iter().enumerate() {
            let (value, letter) = (self.value(id)?, letters.get(position).copied());
            arguments.push(match (value.ty, letter) {
                (Ty::Pointer(_), Some(b's')) => match self.known_string(id)? {
                    Some(text) => string_literal(&text),
                    None => self.pointing_to(id, "char")?,
                },
                (Ty::Number(ty), Some(b'd' | b'i')) if ty.kind == Kind::Integer => ty.as_signed(&value.text),
                (Ty::Number(Num::HALF), _) => Num::HALF.convert(&value.text, Num::FLOAT),
                (Ty::Number(_) | Ty::Pointer(_), _) => value.text.to_string(),
                _ => return Err(mismatch("printf takes numbers and pointers")),
            });
        }
        self.define(instruction, &format!("printf({})", arguments.join(", "))).map(drop)
    }

    /// The string that `pointer` points to, if it lies in a variable that cannot change.
    fn known_string(&self, pointer: Id) -> Result<Option<Vec<u8>>> {
        let program = self.program;
        let found = self.pointer(pointer)?.1.origin.target.and_then(|(id, offset)| {
            let variable = program.variables.get(&id)?;
            let is_fixed = variable.space == Space::Constant || program.annotations.of(id).is_constant;
            let is_text = program.types.element(variable.ty).ok()? == Some(Num::UCHAR.into());
            let initializer = program.constants.get(variable.initializer.filter(|_| is_fixed && is_text)?)?;
            let bytes = match &initializer.data {
                Data::Parts(bytes) => bytes.get(usize::try_from(offset).ok()?..)?,
                _ => &[],
            };
            bytes
                .iter()
                .map(|byte| byte.bits().map(|bits| bits as u8))
                .take_while(|&byte| byte != Some(0))
                .collect()
        });
        Ok(found)
    }
}
