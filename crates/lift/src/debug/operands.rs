//! The operands of a debug instruction, by their meaning.

use ir::Metadata;
use ir::debug::Node;
use module::debug::{Field, Kind, Set};
use module::spirv::Op;
use module::{Id, Instruction};

use super::Reader;

/// A debug instruction.
#[derive(Clone, Copy)]
pub(super) struct Debug<'a> {
    pub(super) id: Id,
    pub(super) set: Set,
    pub(super) kind: Kind,
    fields: &'static [Field],
    operands: &'a [u32],
}

impl<'a> Debug<'a> {
    pub(super) fn get(self, field: Field) -> Option<u32> {
        self.operands.get(self.fields.iter().position(|&other| other == field)?).copied()
    }

    /// What follows the fields.
    pub(super) fn rest(self) -> &'a [u32] {
        self.operands.get(self.fields.len()..).unwrap_or_default()
    }
}

impl<'a> Reader<'a> {
    pub(super) fn debug(&self, id: Id) -> Option<Debug<'a>> {
        self.decode(self.survey.input.definition(id)?)
    }

    /// `None` for any other instruction.
    pub(super) fn decode(&self, instruction: Instruction<'a>) -> Option<Debug<'a>> {
        use Field::*;
        if !matches!(instruction.op(), Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR)) {
            return None;
        }
        let (&[set, number], operands) = instruction.operands.split_first_chunk()?;
        let (set, mut kind) = (*self.found.sets.get(&set)?, Kind::from_number(number)?);
        let second = || operands.get(1).and_then(|&id| self.survey.input.definition(id)?.op());
        // The arms are for llvm-spirv's departures from the grammar, which show in the operands.
        let fields: &[Field] = match kind {
            Kind::TypeTemplateTemplateParameter | Kind::TypeTemplateParameterPack => {
                let is_pack = second() != Some(Op::String);
                kind = if is_pack {
                    Kind::TypeTemplateParameterPack
                } else {
                    Kind::TypeTemplateTemplateParameter
                };
                kind.fields(set)
            }
            Kind::ImportedEntity if operands.len() > 7 && !set.is_non_semantic() => kind.fields(Set::Legacy),
            Kind::ImportedEntity => kind.fields(Set::OpenCl),
            Kind::TypeInheritance if operands.len() == 5 => kind.fields(Set::OpenCl),
            Kind::InlinedAt if set.is_non_semantic() && second() == Some(Op::Constant) => {
                &[Line, Column, Parent, InlinedAt]
            }
            Kind::Source if second() == Some(Op::Constant) => &[Name, Tag, Value, Text],
            Kind::ModuleIntel if !self.is_translators(set) => {
                &[Name, Source, Parent, Line, Macros, IncludePath, ApiNotes, IsDeclaration]
            }
            _ => kind.fields(set),
        };
        Some(Debug { id: instruction.result, set, kind, fields, operands })
    }

    /// Whether llvm-spirv has written this module.
    pub(super) fn is_translators(&self, set: Set) -> bool {
        const KHRONOS_TRANSLATOR: u32 = 6;
        set == Set::Legacy || self.survey.input.generator() >> 16 == KHRONOS_TRANSLATOR
    }

    /// Zero if it is absent.
    pub(super) fn number(&self, instruction: Debug<'a>, field: Field) -> u32 {
        instruction.get(field).and_then(|word| self.number_in(instruction.set, word)).unwrap_or(0)
    }

    pub(super) fn number_in(&self, set: Set, word: u32) -> Option<u32> {
        if set.is_non_semantic() { self.integer(Some(word))?.0.try_into().ok() } else { Some(word) }
    }

    /// The bits and the width of an integer or boolean constant.
    pub(super) fn integer(&self, id: Option<Id>) -> Option<(u64, u32)> {
        let constant = self.survey.input.definition(id?)?;
        let ty = self.survey.input.definition(constant.result_type)?;
        let width = match (ty.op()?, ty.operands) {
            (Op::TypeBool, _) => 1,
            (Op::TypeInt, &[width @ 1..=64, ..]) => width,
            _ => return None,
        };
        let bits = match (constant.op()?, constant.operands) {
            (Op::ConstantTrue, _) => 1,
            (Op::ConstantFalse | Op::ConstantNull, _) => 0,
            (Op::Constant, &[low]) => low.into(),
            (Op::Constant, &[low, high]) => u64::from(high) << 32 | u64::from(low),
            _ => return None,
        };
        Some((bits & u64::MAX >> (64 - width), width))
    }

    /// A size or an offset. Zero if it is absent.
    pub(super) fn size(&self, instruction: Debug<'a>, field: Field) -> u64 {
        self.integer(instruction.get(field)).map_or(0, |(bits, _)| bits)
    }

    pub(super) fn signed(&self, id: Option<Id>) -> Option<i64> {
        self.integer(id).map(|(bits, width)| (bits << (64 - width)) as i64 >> (64 - width))
    }

    /// A number as metadata.
    pub(super) fn constant(&self, id: Option<Id>) -> Option<Node<'a>> {
        if let Some((bits, width)) = self.integer(id) {
            return Some(Node::of(Metadata::of(self.context.int(width).uint(bits))));
        }
        let constant =
            self.survey.input.definition(id?).filter(|constant| constant.opcode() == Op::Constant)?;
        let ty =
            self.survey.input.definition(constant.result_type).filter(|ty| ty.opcode() == Op::TypeFloat)?;
        let value = match (ty.operands, constant.operands) {
            ([32], &[bits]) => self.context.float(32).with_words(&[bits.into()]),
            ([64], &[low, high]) => {
                self.context.float(64).with_words(&[u64::from(high) << 32 | u64::from(low)])
            }
            _ => return None,
        };
        Some(Node::of(Metadata::of(value)))
    }

    /// The words of an OpString.
    pub(super) fn string_words(&self, id: Option<Id>) -> Option<&'a [u32]> {
        Some(self.survey.input.definition(id?).filter(|string| string.opcode() == Op::String)?.operands)
    }

    /// `None` for an empty one too, as in LLVM.
    pub(super) fn string(&mut self, id: Option<Id>) -> Option<Node<'a>> {
        let words = self.string_words(id)?;
        let context = self.context;
        *self.strings.entry(id?).or_insert_with(|| string_node(context, &crate::words::text(words)))
    }

    pub(super) fn text(&mut self, instruction: Debug<'a>, field: Field) -> Option<Node<'a>> {
        self.string(instruction.get(field))
    }
}

pub(super) fn string_node<'a>(context: &'a ir::Context, text: &str) -> Option<Node<'a>> {
    (!text.is_empty()).then(|| Node::of(context.metadata_string(text)))
}
