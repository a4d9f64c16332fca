//! How LLVM IR spells decorations, execution modes and loop controls. The writer and the reader share each table.

pub mod annotations;
pub mod float_controls;
pub mod loops;
pub mod spellings;

use module::grammar::{self, Enumerant, OperandKind, OperandQuantifier};
use module::requirements::Requirements;
use module::spirv::{Capability, Decoration};
use module::{Target, Version, literal_string};

/// The metadata that lists the decorations of a global or an instruction, as `!{i32 number, operands…}`.
pub const DECORATIONS: &str = "spirv.Decorations";
/// The metadata of a function that has one such list for each parameter.
pub const PARAMETER_DECORATIONS: &str = "spirv.ParameterDecorations";
/// The attribute of a call, or metadata of another instruction, that bounds its error in ulps.
pub const MAX_ERROR: &str = "fpbuiltin-max-error";

/// An operand of a decoration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Number(u32),
    Text(String),
}

/// A decoration and its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decorated {
    pub kind: u32,
    pub operands: Vec<Literal>,
}

impl Decorated {
    pub fn new(kind: Decoration, numbers: &[u32]) -> Self {
        Self::numbered(kind as u32, numbers)
    }

    pub fn numbered(kind: u32, numbers: &[u32]) -> Self {
        Self { kind, operands: numbers.iter().copied().map(Literal::Number).collect() }
    }

    pub fn semantic(text: String) -> Self {
        Self { kind: Decoration::UserSemantic as u32, operands: vec![Literal::Text(text)] }
    }

    /// Takes from `given` what the grammar asks for. `None` if that is not there. Ids stand as their values.
    pub fn fit(kind: u32, given: impl IntoIterator<Item = Literal>) -> Option<Self> {
        let (mut given, mut operands) = (given.into_iter(), Vec::new());
        for parameter in Enumerant::find(OperandKind::Decoration, kind)?.parameters {
            let most = if parameter.quantifier == OperandQuantifier::ZeroOrMore { usize::MAX } else { 1 };
            let count_before = operands.len();
            for operand in given.by_ref().take(most) {
                let is_text = matches!(operand, Literal::Text(_));
                operands
                    .push((is_text == (parameter.kind == OperandKind::LiteralString)).then_some(operand)?);
            }
            if operands.len() == count_before && parameter.quantifier == OperandQuantifier::One {
                return None;
            }
        }
        Some(Self { kind, operands })
    }

    /// From the words that follow the decoration's number in a module.
    pub fn decode(kind: u32, mut words: &[u32]) -> Self {
        let parameters = Enumerant::find(OperandKind::Decoration, kind).map_or(&[][..], |row| row.parameters);
        let mut operands = Vec::new();
        while let Some((&word, rest)) = words.split_first() {
            if parameters.get(operands.len()).is_some_and(|next| next.kind == OperandKind::LiteralString) {
                let (bytes, rest) = literal_string(words).unwrap_or_default();
                operands.push(Literal::Text(String::from_utf8_lossy(&bytes).into()));
                words = rest;
            } else {
                operands.push(Literal::Number(word));
                words = rest;
            }
        }
        Self { kind, operands }
    }

    pub fn is(&self, decoration: Decoration) -> bool {
        self.kind == decoration as u32
    }

    pub fn number(&self, position: usize) -> Option<u32> {
        match self.operands.get(position)? {
            Literal::Number(number) => Some(*number),
            Literal::Text(_) => None,
        }
    }

    /// Whether `target` has the decoration and each enumerant among its operands.
    pub fn is_allowed(&self, target: &Target) -> bool {
        let parameters =
            Enumerant::find(OperandKind::Decoration, self.kind).map_or(&[][..], |row| row.parameters);
        // Kernels' drivers do not know the extension for HLSL, so it is not taken just because all are enabled.
        let is_too_new = self.is(Decoration::UserSemantic)
            && target.max_version < Version::V1_4
            && !target.prefers("SPV_GOOGLE_hlsl_functionality1");
        !is_too_new
            && allows(target, OperandKind::Decoration, self.kind)
            && parameters.iter().enumerate().all(|(position, parameter)| {
                let word = self.number(position).filter(|_| grammar::is_enumerant(parameter.kind));
                word.is_none_or(|word| allows(target, parameter.kind, word))
            })
    }
}

/// Whether a kernel for `target` may have the enumerant, or each bit of the mask, `word`. The version may rise.
pub fn allows(target: &Target, kind: OperandKind, word: u32) -> bool {
    grammar::enumerant_values(kind, word).all(|value| {
        Enumerant::find(kind, value)
            .is_some_and(|row| !is_for_shaders(row) && Requirements::check(&row.gate, target, "").is_ok())
    })
}

/// Whether each capability that enables `row` belongs to graphics.
fn is_for_shaders(row: &Enumerant) -> bool {
    let is_graphical = |&capability: &u32| {
        [Capability::Shader, Capability::Matrix].iter().any(|&graphical| graphical as u32 == capability)
            || Enumerant::find(OperandKind::Capability, capability).is_some_and(is_for_shaders)
    };
    !row.gate.capabilities.is_empty() && row.gate.capabilities.iter().all(is_graphical)
}
