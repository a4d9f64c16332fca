//! Prints a module as assembly in llc's form, which `spirv-as` reads too.

use std::fmt::Write;

use crate::grammar::{self, Enumerant, OperandKind};
use crate::spirv::Op;
use crate::{Id, Instruction, Module, Opcode, literal_string};

/// Where llc starts a comment.
const COMMENT_COLUMN: usize = 40;
const TAB_WIDTH: usize = 8;

impl Module {
    /// Assembly has no header, so the version goes into a comment, as `spirv-dis` does it.
    pub fn print_with_version(&self) -> String {
        format!("; SPIR-V\n; Version: {}\n{}", self.version(), self.print())
    }

    /// One tab-indented instruction a line, with a comment at each end of a function.
    pub fn print(&self) -> String {
        let mut names = rustc_hash::FxHashMap::default();
        let mut text = String::new();
        for instruction in self.instructions() {
            let line = self.print_instruction(instruction);
            let _ = match (instruction.op(), instruction.operands) {
                (Some(Op::Function), _) => {
                    let name = names.get(&instruction.result).map_or("", String::as_str);
                    let width = COMMENT_COLUMN - TAB_WIDTH - 1;
                    writeln!(text, "\t{line:width$} ; -- Begin function {}", name.escape_debug())
                }
                (Some(Op::FunctionEnd), _) => {
                    writeln!(text, "\t{line}\n{:COMMENT_COLUMN$}; -- End function", "")
                }
                (Some(Op::Name), [target, name @ ..]) => {
                    names.insert(*target, string(name));
                    writeln!(text, "\t{line}")
                }
                _ => writeln!(text, "\t{line}"),
            };
        }
        text
    }

    pub fn print_instruction(&self, instruction: Instruction<'_>) -> String {
        let mut line = String::new();
        if instruction.form.has_result {
            let _ = write!(line, "%{} = ", instruction.result);
        }
        let _ = write!(line, "Op{}", instruction.form.name);
        if instruction.form.has_type {
            let _ = write!(line, " %{}", instruction.result_type);
        }
        let walked = self.visit_operands(instruction, |kind, words| {
            line.push(' ');
            line.push_str(&self.operand_text(instruction, kind, words));
        });
        if walked.is_err() {
            line.push_str(" ...");
        }
        line
    }

    fn operand_text(&self, instruction: Instruction<'_>, kind: OperandKind, words: &[u32]) -> String {
        let first = words[0];
        let named = |name: Option<&str>| name.map_or_else(|| first.to_string(), String::from);
        match kind {
            _ if grammar::is_id(kind) => format!("%{first}"),
            _ if grammar::is_enumerant(kind) => {
                let values = grammar::enumerant_values(kind, first);
                let names: Vec<_> =
                    values.map(|value| named(Enumerant::find(kind, value).map(Enumerant::name))).collect();
                names.join("|")
            }
            OperandKind::LiteralString => {
                format!("\"{}\"", string(words).replace('\\', "\\\\").replace('"', "\\\""))
            }
            OperandKind::LiteralFloat => format!("{:?}", f32::from_bits(first)),
            OperandKind::LiteralContextDependentNumber => self.number(instruction.result_type, words),
            OperandKind::LiteralSpecConstantOpInteger => {
                named(Opcode(first as u16).form().map(|form| form.name))
            }
            OperandKind::LiteralExtInstInteger => {
                let set = self.extended_set(instruction.operands[0]);
                named(set.and_then(|set| grammar::extended(set, first)).map(|extended| extended.opname))
            }
            _ => crate::debug::names::enumerant(kind, first).unwrap_or_else(|| integer(words)),
        }
    }

    fn number(&self, ty: Id, words: &[u32]) -> String {
        let Some(ty) = self.definition(ty).filter(|ty| ty.opcode() == Op::TypeFloat) else {
            return integer(words);
        };
        let (value, bits, fraction_bits) = match (ty.operands, words) {
            ([16], &[bits]) => (half::f16::from_bits(bits as u16).to_f64(), u64::from(bits), 10),
            ([32], &[bits]) => (f32::from_bits(bits).into(), u64::from(bits), 23),
            ([64], &[low, high]) => {
                let bits = u64::from(high) << 32 | u64::from(low);
                (f64::from_bits(bits), bits, 52)
            }
            _ => return integer(words),
        };
        if value.is_finite() {
            // As many digits as a double needs, like llc.
            return format!("{value:?}").trim_end_matches(".0").into();
        }
        // Assembly spells infinities and NaNs as hexadecimal floats just past the largest exponent.
        let exponent = 1 << (ty.operands[0] - fraction_bits - 2);
        let fraction = format!(".{:016x}", bits << (64 - fraction_bits));
        let sign = if bits >> (ty.operands[0] - 1) & 1 == 1 { "-" } else { "" };
        format!("{sign}0x1{}p+{exponent}", fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}

fn string(words: &[u32]) -> String {
    String::from_utf8_lossy(&literal_string(words).unwrap_or_default().0).into_owned()
}

fn integer(words: &[u32]) -> String {
    match *words {
        [word] => word.to_string(),
        [low, high] => (u64::from(high) << 32 | u64::from(low)).to_string(),
        _ => words.iter().rev().fold("0x".into(), |text, word| text + &format!("{word:08x}")),
    }
}
