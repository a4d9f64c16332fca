//! Splits an instruction's words into operands, as the grammar directs.

use crate::grammar::{self, Enumerant, LogicalOperand, OperandKind, OperandQuantifier};
use crate::spirv::Op;
use crate::{Diagnostic, Instruction, Module, Opcode};

/// The loop control that is followed by a count and that many pairs of an array and a distance.
const DEPENDENCY_ARRAY: u32 = crate::spirv::LoopControl::DEPENDENCY_ARRAY_ALTERA.bits();

/// The bytes of the literal string at the start of `words` and the words after it, if it has an end.
pub fn literal_string(words: &[u32]) -> Option<(Vec<u8>, &[u32])> {
    let (string, rest) = words.split_at(string_length(words)?);
    Some((string.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect(), rest))
}

fn string_length(words: &[u32]) -> Option<usize> {
    words.iter().position(|word| word.to_le_bytes().contains(&0)).map(|last| last + 1)
}

impl Module {
    /// Calls `visit` with the kind and the words of each operand after the result. Pairs are visited as two
    /// operands, and an enumerant's parameters after it.
    pub fn visit_operands<'m>(
        &'m self,
        instruction: Instruction<'m>,
        visit: impl FnMut(OperandKind, &'m [u32]),
    ) -> Result<(), Diagnostic> {
        let mut cursor = Cursor { module: self, instruction, rest: instruction.operands, visit };
        let mut walked = cursor.sequence(instruction.form.operands);
        if walked.is_ok() && !cursor.rest.is_empty() {
            walked = Err("the instruction has more words than operands".into());
        }
        walked.map_err(|cause| Diagnostic::invalid(cause).at(instruction.bare_place()))
    }
}

struct Cursor<'m, Visit> {
    module: &'m Module,
    instruction: Instruction<'m>,
    rest: &'m [u32],
    visit: Visit,
}

impl<'m, Visit: FnMut(OperandKind, &'m [u32])> Cursor<'m, Visit> {
    fn sequence(&mut self, operands: &[LogicalOperand]) -> Result<(), String> {
        for operand in operands {
            match operand.quantifier {
                OperandQuantifier::One => self.operand(operand.kind)?,
                OperandQuantifier::ZeroOrOne if self.rest.is_empty() => {}
                OperandQuantifier::ZeroOrOne => self.operand(operand.kind)?,
                OperandQuantifier::ZeroOrMore => {
                    while !self.rest.is_empty() {
                        self.operand(operand.kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Visits the next `count` words and returns the first.
    fn take(&mut self, kind: OperandKind, count: usize) -> Result<u32, String> {
        let (words, rest) =
            self.rest.split_at_checked(count).ok_or_else(|| format!("an operand ({kind:?}) is missing"))?;
        self.rest = rest;
        (self.visit)(kind, words);
        Ok(words[0])
    }

    fn operand(&mut self, kind: OperandKind) -> Result<(), String> {
        use OperandKind::*;
        match kind {
            IdRef => _ = self.take(kind, 1)?,
            LiteralString => _ = self.take(kind, string_length(self.rest).ok_or("a string has no end")?)?,
            LiteralContextDependentNumber => _ = self.take(kind, self.rest.len().max(1))?,
            PairIdRefIdRef => _ = (self.take(IdRef, 1)?, self.take(IdRef, 1)?),
            PairIdRefLiteralInteger => _ = (self.take(IdRef, 1)?, self.take(LiteralInteger, 1)?),
            PairLiteralIntegerIdRef => {
                _ = (self.take(LiteralInteger, self.case_words())?, self.take(IdRef, 1)?)
            }
            LiteralExtInstInteger => self.extended_instruction()?,
            LiteralSpecConstantOpInteger => self.constant_operation()?,
            _ if grammar::is_enumerant(kind) => {
                for value in grammar::enumerant_values(kind, self.take(kind, 1)?) {
                    match Enumerant::find(kind, value) {
                        Some(_) if (kind, value) == (LoopControl, DEPENDENCY_ARRAY) => {
                            for _ in 0..self.take(LiteralInteger, 1)? {
                                self.operand(PairIdRefLiteralInteger)?;
                            }
                        }
                        Some(enumerant) => self.sequence(enumerant.parameters)?,
                        None => return Err(format!("{value} is no known {kind:?}")),
                    }
                }
            }
            _ => _ = self.take(kind, 1)?,
        }
        Ok(())
    }

    /// The cases of an OpSwitch are as wide as its selector.
    fn case_words(&self) -> usize {
        let selector =
            self.module.type_of(self.instruction.operands[0]).filter(|ty| ty.opcode() == Op::TypeInt);
        selector.and_then(|ty| ty.operands.first()).map_or(1, |bits| bits.div_ceil(32).max(1) as usize)
    }

    /// Extended sets have literals among their operands, which the core grammar calls ids.
    fn extended_instruction(&mut self) -> Result<(), String> {
        let number = self.take(OperandKind::LiteralExtInstInteger, 1)?;
        let set = self.module.extended_set(self.instruction.operands[0]).ok_or("the set is not imported")?;
        match grammar::extended(set, number) {
            Some(extended) if !set.starts_with("NonSemantic.") => self.sequence(extended.operands),
            None if set == grammar::OPENCL_STD => Err(format!("{set} has no instruction {number}")),
            _ => Ok(()),
        }
    }

    fn constant_operation(&mut self) -> Result<(), String> {
        let number = self.take(OperandKind::LiteralSpecConstantOpInteger, 1)?;
        let form = u16::try_from(number).ok().and_then(|number| Opcode(number).form());
        let nests = |operand: &LogicalOperand| {
            matches!(
                operand.kind,
                OperandKind::LiteralSpecConstantOpInteger | OperandKind::LiteralExtInstInteger
            )
        };
        let form = form.filter(|form| form.has_type && !form.operands.iter().any(nests));
        self.sequence(form.ok_or_else(|| format!("opcode {number} cannot be a constant operation"))?.operands)
    }
}
