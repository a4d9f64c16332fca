//! The constants that the caller may set.

use std::collections::BTreeSet;
use std::fmt;

use module::spirv::{Decoration, Op};
use module::{Diagnostic, ErrorKind, Instruction};

use crate::Result;
use crate::survey::Survey;
use options::Reading;

/// The type of a specialization constant. It prints as `i1`, `i32` or `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ScalarType {
    /// Set by one byte, of which any but zero means true.
    Bool,
    /// An integer of this many bits.
    Integer(u32),
    /// A float of this many bits.
    Float(u32),
}

impl ScalarType {
    /// The size of a value in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Integer(bits) | Self::Float(bits) => bits.div_ceil(8) as usize,
        }
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => write!(out, "i1"),
            Self::Integer(bits) => write!(out, "i{bits}"),
            Self::Float(bits) => write!(out, "f{bits}"),
        }
    }
}

/// A constant that can be set while the module is lifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its SpecId.
    pub id: u32,
    /// Its type.
    pub ty: ScalarType,
}

/// In the module's order. Constants that share a SpecId and a type are listed once.
pub fn specialization_constants(input: &module::Module) -> Result<Vec<SpecializationConstant>> {
    let mut seen = BTreeSet::new();
    let all = settable(&Survey::of(input)?)?;
    Ok(all.into_iter().map(|(constant, _)| constant).filter(|&constant| seen.insert(constant)).collect())
}

fn settable<'a>(survey: &Survey<'a>) -> Result<Vec<(SpecializationConstant, Instruction<'a>)>> {
    let mut constants = Vec::new();
    for &declaration in &survey.declarations {
        let Some(id) = spec_id(survey, declaration) else { continue };
        let ty = match survey.input.definition(declaration.result_type).map(|ty| (ty.op(), ty.operands)) {
            Some((Some(Op::TypeBool), _)) => ScalarType::Bool,
            Some((Some(Op::TypeInt), &[bits, ..])) => ScalarType::Integer(bits),
            Some((Some(Op::TypeFloat), &[bits, ..])) => ScalarType::Float(bits),
            _ => return Err(Diagnostic::invalid("the type is no scalar").at(survey.input.place(declaration))),
        };
        constants.push((SpecializationConstant { id, ty }, declaration));
    }
    Ok(constants)
}

pub(crate) fn spec_id(survey: &Survey<'_>, constant: Instruction<'_>) -> Option<u32> {
    matches!(constant.op()?, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
        .then(|| survey.literal(constant.result, Decoration::SpecId))?
}

/// Each value that the caller gives must have a constant of its size.
pub(crate) fn check_requests(survey: &Survey<'_>, settings: &Reading) -> Result<()> {
    let refuse = |cause: String| {
        Diagnostic::error(ErrorKind::InvalidOption, cause).with_help("--spec-const-info lists the constants")
    };
    let mut unused: BTreeSet<u32> = settings.specializations.keys().copied().collect();
    for (SpecializationConstant { id, ty }, declaration) in settable(survey)? {
        unused.remove(&id);
        if let Some(value) = settings.specializations.get(&id).filter(|value| value.len() != ty.size()) {
            let cause =
                format!("specialization constant {id} is an {ty}, but was given {} bytes", value.len());
            return Err(refuse(cause).at(survey.input.place(declaration)));
        }
    }
    unused.first().map_or(Ok(()), |id| Err(refuse(format!("the module has no specialization constant {id}"))))
}
