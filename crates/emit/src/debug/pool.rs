//! The strings and constants that debug instructions mention.
//!
//! A device need not have the types that only debug info would use. So a constant of such a type gets its id first,
//! and its type at the end, when it is known which ones the code has.

use ir::debug::Node;
use ir::{TypeKind, Value};
use module::Operand::{IdRef, LiteralBit32, LiteralBit64};
use module::spirv::{Op, StorageClass};
use module::{Builder, Id, Section};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use crate::symbols;

/// In bytes. It fits one instruction even if each is replaced by three.
pub(super) const LONGEST_STRING: usize = 80_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scalar {
    Int(u32),
    Double,
}

#[derive(Default)]
pub(super) struct Pool<'c> {
    strings: FxHashMap<String, Id>,
    texts: FxHashMap<Node<'c>, Id>,
    numbers: FxHashMap<u32, Id>,
    untyped: FxHashMap<(Scalar, u64), Id>,
    /// By set, the ids of `void` and of the import.
    pub(super) heads: [Option<[Id; 2]>; 4],
    pub(super) none: Option<Id>,
    /// The pointer types that want the Generic storage class, by where in the code it goes.
    pub(super) generic_gaps: Vec<usize>,
}

pub(super) fn new_string(out: &mut Builder, text: &str) -> Id {
    let (id, text) = (out.id(), &text[..text.floor_char_boundary(LONGEST_STRING)]);
    out.section(Section::Source).push(Op::String, &[id], &[symbols::literal(text)]);
    id
}

impl<'c> Writer<'_, 'c> {
    pub(super) fn string(&mut self, text: &str) -> Id {
        self.pool.strings.get(text).copied().unwrap_or_else(|| {
            let id = new_string(self.out, text);
            self.pool.strings.insert(text.into(), id);
            id
        })
    }

    /// A string of the metadata. An absent one is empty.
    pub(super) fn text(&mut self, node: Option<Node<'c>>) -> Id {
        let Some(node) = node else { return self.string("") };
        self.pool.texts.get(&node).copied().unwrap_or_else(|| {
            let id = self.string(&node.string().unwrap_or_default());
            self.pool.texts.insert(node, id);
            id
        })
    }

    /// A literal, or in a non-semantic set the constant that stands for it.
    pub(super) fn number(&mut self, number: u32) -> u32 {
        if self.set.is_non_semantic() { self.word(number) } else { number }
    }

    fn int_type(&mut self, bits: u32) -> Id {
        self.out.intern(Op::TypeInt, None, &[LiteralBit32(bits), LiteralBit32(0)])
    }

    /// A 32-bit OpConstant.
    pub(super) fn word(&mut self, number: u32) -> Id {
        self.pool.numbers.get(&number).copied().unwrap_or_else(|| {
            let ty = self.int_type(32);
            let id = self.out.intern(Op::Constant, Some(ty), &[LiteralBit32(number)]);
            self.pool.numbers.insert(number, id);
            id
        })
    }

    /// An OpConstant for a size, a bound or an enumerator, of 64 bits if it is negative or large.
    pub(super) fn integer(&mut self, number: u64) -> Id {
        if number <= i32::MAX as u64 {
            self.word(number as u32)
        } else {
            self.untyped(Scalar::Int(64), number)
        }
    }

    /// An OpConstant for an integer or a `float`.
    pub(super) fn constant(&mut self, value: Value<'c>) -> Option<Id> {
        let (ty, bits) = (value.ty(), *value.words().filter(|words| words.len() == 1)?.first()?);
        Some(match ty.kind() {
            TypeKind::Int if matches!(ty.bits(), 8 | 16 | 64) => self.untyped(Scalar::Int(ty.bits()), bits),
            TypeKind::Int if ty.bits() > 32 => self.untyped(Scalar::Int(64), bits),
            TypeKind::Int | TypeKind::Half | TypeKind::BFloat => self.word(bits as u32),
            TypeKind::Float => {
                let float = self.out.intern(Op::TypeFloat, None, &[LiteralBit32(32)]);
                self.out.intern(Op::Constant, Some(float), &[LiteralBit32(bits as u32)])
            }
            _ => return None,
        })
    }

    /// Any scalar constant, as the value of a variable. It may turn out undefined.
    pub(crate) fn scalar(&mut self, value: Value<'c>) -> Option<Id> {
        match value.ty().kind() {
            TypeKind::Pointer if value.is_zero() => Some(self.word(0)),
            TypeKind::Double => Some(self.untyped(Scalar::Double, *value.words()?.first()?)),
            _ => self.constant(value),
        }
    }

    pub(crate) fn undefined(&mut self) -> Id {
        let ty = self.int_type(32);
        self.out.intern(Op::Undef, Some(ty), &[])
    }

    fn untyped(&mut self, ty: Scalar, bits: u64) -> Id {
        let Self { out, state } = self;
        *state.pool.untyped.entry((ty, bits)).or_insert_with(|| out.id())
    }

    /// The scalar types that the code has, and whether it has generic pointers.
    fn declared_types(&mut self) -> (FxHashSet<Scalar>, bool) {
        let (mut present, mut has_generic) = (FxHashSet::default(), false);
        let mut words = self.out.section(Section::Globals).words();
        while let Some((instruction, rest)) =
            words.first().map(|first| words.split_at((first >> 16).max(1) as usize))
        {
            match (Op::from_u32(instruction[0] & 0xffff), &instruction[1..]) {
                (Some(Op::TypeInt), &[_, bits, _]) => _ = present.insert(Scalar::Int(bits)),
                (Some(Op::TypeFloat), &[_, 64]) => _ = present.insert(Scalar::Double),
                (Some(Op::TypePointer | Op::TypeUntypedPointerKHR), &[_, class, ..]) => {
                    has_generic |= class == StorageClass::Generic as u32
                }
                _ => {}
            }
            words = rest;
        }
        (present, has_generic)
    }

    pub(super) fn finish_constants(&mut self) {
        let (present, has_generic) = self.declared_types();
        for gap in std::mem::take(&mut self.pool.generic_gaps).into_iter().filter(|_| has_generic) {
            self.code.patch(gap, StorageClass::Generic as u32);
        }
        let mut constants: Vec<_> = self.pool.untyped.drain().collect();
        constants.sort_by_key(|constant| constant.1);
        for ((scalar, bits), id) in constants {
            let is_present = present.contains(&scalar);
            let (ty, literal) = match scalar {
                Scalar::Double if is_present => {
                    (self.out.intern(Op::TypeFloat, None, &[LiteralBit32(64)]), Some(LiteralBit64(bits)))
                }
                Scalar::Double => (self.int_type(32), None),
                Scalar::Int(64) if is_present || i32::try_from(bits as i64).is_err() => {
                    (self.int_type(64), Some(LiteralBit64(bits)))
                }
                Scalar::Int(width) => {
                    (self.int_type(if is_present { width } else { 32 }), Some(LiteralBit32(bits as u32)))
                }
            };
            let op = if literal.is_some() { Op::Constant } else { Op::Undef };
            self.out.section(Section::Globals).push(op, &[ty, id], literal.as_slice());
        }
    }

    pub(super) fn name_id(&mut self, id: Id, name: &str) {
        self.out.push(Section::Names, Op::Name, &[IdRef(id), symbols::literal(name)]);
    }
}
