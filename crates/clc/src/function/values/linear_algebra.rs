//! Dot products and matrices. A matrix is an array of its columns.

use module::spirv::Op;
use module::{Id, Instruction};

use super::arithmetic::unpromoted;
use crate::Result;
use crate::function::{Body, matched, mismatch};
use crate::syntax::primary;
use crate::types::{Kind, Num, Ty};

/// The columns of a matrix, or a vector as the only one.
struct Columns {
    ty: Num,
    texts: Vec<String>,
}

impl Columns {
    /// The sum of the columns, each times its lane of `weights`.
    fn times(&self, ty: Num, weights: &str) -> Result<String> {
        matched(ty == self.ty.with_lanes(self.texts.len() as u8), "the dimensions do not agree")?;
        let terms = (0..)
            .zip(&self.texts)
            .map(|(lane, column)| format!("{column} * {}", ty.component(weights, lane)));
        Ok(terms.collect::<Vec<_>>().join(" + "))
    }
}

fn dot(ty: Num, left: &str, right: &str) -> String {
    if ty.lanes <= 4 {
        return format!("dot({left}, {right})");
    }
    let quarter =
        |first: u8| (first..first + 4).fold(".s".to_owned(), |text, lane| format!("{text}{lane:x}"));
    let parts = (0..ty.lanes).step_by(4).map(quarter);
    parts
        .map(|part| format!("dot({}{part}, {}{part})", primary(left), primary(right)))
        .collect::<Vec<_>>()
        .join(" + ")
}

impl Body<'_, '_> {
    /// The type of a column, and their number.
    fn shape(&self, ty: Ty) -> Result<(Num, usize)> {
        let types = &self.program.types;
        let (column, count) =
            if ty.number().is_some() { (Some(ty), 1) } else { (types.element(ty)?, types.part_count(ty)?) };
        let column = column.and_then(Ty::number).filter(|ty| ty.kind == Kind::Float && count <= 16);
        Ok((column.ok_or_else(|| mismatch("the type is no matrix or vector of floats"))?, count as usize))
    }

    fn columns(&self, id: Id) -> Result<Columns> {
        let value = self.value(id)?;
        let (ty, count) = self.shape(value.ty)?;
        let column = |index| {
            if value.ty.number().is_some() {
                value.text.to_string()
            } else {
                format!("{}.e[{index}]", primary(&value.text))
            }
        };
        Ok(Columns { ty, texts: (0..count).map(column).collect() })
    }

    pub fn linear_algebra(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        if (Op::SDot..=Op::SUDotAccSat).contains(&op) {
            return self.integer_dot(instruction, op);
        }
        let (result, operands) = (self.result_type(instruction)?, instruction.operands);
        let (left, right) = (self.columns(operands[0])?, self.columns(operands[operands.len() - 1])?);
        matched(left.ty.lane() == right.ty.lane(), "the operands differ in width")?;
        let (width, first) = (left.texts.len() as u8, &left.texts[0]);
        let (ty, columns): (Num, Vec<String>) = match op {
            Op::MatrixTimesScalar => {
                let scalar = self.typed(operands[1], left.ty.lane())?;
                (left.ty, left.texts.iter().map(|column| format!("{column} * {scalar}")).collect())
            }
            Op::Dot | Op::VectorTimesMatrix => {
                matched(left.ty == right.ty && width == 1, "the dimensions do not agree")?;
                let ty = left.ty.with_lanes(right.texts.len() as u8);
                (ty, vec![ty.gather(right.texts.iter().map(|column| dot(left.ty, first, column)))])
            }
            Op::OuterProduct => {
                matched(width == 1 && right.texts.len() == 1, "the operands are not vectors")?;
                (
                    left.ty,
                    (0..right.ty.lanes)
                        .map(|lane| format!("{first} * {}", right.ty.component(&right.texts[0], lane)))
                        .collect(),
                )
            }
            Op::Transpose => {
                let ty = left.ty.with_lanes(width);
                let row = |lane| ty.gather(left.texts.iter().map(|column| left.ty.component(column, lane)));
                (ty, (0..left.ty.lanes).map(row).collect())
            }
            _ => (
                left.ty,
                right.texts.iter().map(|column| left.times(right.ty, column)).collect::<Result<_>>()?,
            ),
        };
        matched(self.shape(result)? == (ty, columns.len()), "the result has other dimensions")?;
        Ok(if result.number().is_some() {
            columns.concat()
        } else {
            format!("{{{{{}}}}}", columns.join(", "))
        })
    }

    fn integer_dot(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        let (result, operands) = (self.result_scalar(instruction, Kind::Integer)?, instruction.operands);
        let is_left_signed = !matches!(op, Op::UDot | Op::UDotAccSat);
        let is_right_signed = matches!(op, Op::SDot | Op::SDotAccSat);
        let (given, left) = self.number(operands[0], Kind::Integer)?;
        let right = self.typed(operands[1], given)?;
        let ty = if given == Num::UINT { Num::UCHAR.with_lanes(4) } else { given };
        matched(ty.is_vector() && ty.bits <= result.bits, "the operands do not fit the result")?;
        let wide = result.with_lanes(ty.lanes);
        let mut extend = |value: &str, is_signed| {
            let from = ty.signed_if(is_signed);
            self.temporary(wide, &from.convert(&given.reinterpret(value, from), wide))
        };
        let (left, right) = (extend(&left, is_left_signed), extend(&right, is_right_signed));
        let products = (0..ty.lanes).map(|lane| {
            format!("{} * {}", unpromoted(result, &wide.component(&left, lane)), wide.component(&right, lane))
        });
        let sum = products.collect::<Vec<_>>().join(" + ");
        if !matches!(instruction.op(), Some(Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat)) {
            return Ok(sum);
        }
        let saturating = result.signed_if(is_left_signed);
        Ok(format!(
            "add_sat({}, {})",
            saturating.splat(&sum),
            result.reinterpret(&self.typed(operands[2], result)?, saturating)
        ))
    }
}
