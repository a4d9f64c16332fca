//! Writes Itanium names as clang does for OpenCL C.

use std::fmt::Write;

use crate::signature::NUMBERS;
use crate::{Number, Signature, Type};

impl Signature {
    pub fn mangle(&self) -> String {
        let mut mangler = Mangler { text: format!("_Z{}{}", self.name.len(), self.name), seen: Vec::new() };
        if self.parameters.is_empty() {
            mangler.ty(&Type::Void);
        }
        self.parameters.iter().for_each(|parameter| mangler.ty(parameter));
        mangler.text
    }
}

struct Mangler<'s> {
    text: String,
    /// Compound types so far. A repeat is written as its position here.
    seen: Vec<&'s Type>,
}

impl<'s> Mangler<'s> {
    fn ty(&mut self, ty: &'s Type) {
        if let Some(position) = self.seen.iter().position(|&seen| seen == ty) {
            return self.substitution(position);
        }
        match ty {
            Type::Void => return self.text.push('v'),
            Type::Ellipsis => return self.text.push('z'),
            Type::Scalar(number) => return self.number(*number),
            Type::Vector(number, lanes) => {
                let _ = write!(self.text, "Dv{lanes}_");
                self.number(*number);
            }
            Type::Pointer(pointee) => {
                self.text.push('P');
                self.ty(pointee);
            }
            Type::Qualified { inner, space, is_const, is_volatile } => {
                if *space != 0 {
                    let qualifier = format!("AS{space}");
                    let _ = write!(self.text, "U{}{qualifier}", qualifier.len());
                }
                self.text.extend(is_volatile.then_some('V').into_iter().chain(is_const.then_some('K')));
                self.ty(inner);
            }
            Type::Atomic(inner) => {
                self.text.push_str("U7_Atomic");
                self.ty(inner);
            }
            Type::Named(name) => _ = write!(self.text, "{}{name}", name.len()),
        }
        self.seen.push(ty);
    }

    fn number(&mut self, number: Number) {
        let _ = match (NUMBERS.iter().find(|row| row.0 == number), number) {
            (Some(row), _) => write!(self.text, "{}", row.2),
            (None, Number::Signed(bits)) => write!(self.text, "DB{bits}_"),
            (None, Number::Unsigned(bits)) => write!(self.text, "DU{bits}_"),
            (None, Number::Float(bits)) => write!(self.text, "DF{bits}_"),
            (None, Number::Bool | Number::BFloat) => Ok(()),
        };
    }

    /// `S_`, then `S0_`, `S1_` and so on in base 36.
    fn substitution(&mut self, position: usize) {
        let first = position.checked_sub(1).map(|number| number as u32);
        let quotients = std::iter::successors(first, |number| Some(number / 36).filter(|&rest| rest > 0));
        let digits: Vec<char> = quotients.filter_map(|number| char::from_digit(number % 36, 36)).collect();
        self.text.push('S');
        self.text.extend(digits.iter().rev().map(char::to_ascii_uppercase));
        self.text.push('_');
    }
}
