//! One debug instruction, and the strings and constants that it mentions.
//!
//! A device need not have the types that only debug info would use. So a constant of such a type gets its id first,
//! and its type at the end, when it is known which ones the code has.

use ir::debug::Node;
use ir::{TypeKind, Value};
use module::Operand::{IdRef, LiteralBit32, LiteralBit64};
use module::debug::{Field, Kind, Set};
use module::spirv::{Op, StorageClass};
use module::{Builder, Code, Id, Section};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, Writer};
use crate::symbols;

/// In bytes. It fits one instruction even if each is replaced by three.
pub(super) const LONGEST_STRING: usize = 80_000;
/// Of members, parameters and the like. It fits one instruction.
pub(super) const LONGEST_LIST: usize = 65_000;
/// Between an instruction's first word and its operands: type, result, set and number.
pub(super) const HEAD_WORDS: usize = 5;

pub(super) type Operands<'a> = &'a [(Field, u32)];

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
    heads: [Option<[Id; 2]>; 4],
    none: Option<Id>,
    /// The pointer types that want the Generic storage class, by where in the code it goes.
    pub(super) generic_gaps: Vec<usize>,
}

pub(super) fn new_string(out: &mut Builder, text: &str) -> Id {
    let (id, text) = (out.id(), &text[..text.floor_char_boundary(LONGEST_STRING)]);
    out.section(Section::Source).push(Op::String, &[id], &[symbols::literal(text)]);
    id
}

impl<'c> Writer<'_, 'c> {
    /// Appends an instruction that stands outside functions, unless something that it needs is missing.
    pub(super) fn write(&mut self, kind: Kind, operands: Operands<'_>, list: &[u32]) -> Option<Entry> {
        let id = self.is_ready().then(|| self.out.id())?;
        Some(self.write_as(id, self.set, kind, operands, list))
    }

    /// The same for one that has no identity, and so is written only once.
    pub(super) fn share(
        &mut self,
        set: Set,
        kind: Kind,
        operands: Operands<'_>,
        list: &[u32],
    ) -> Option<Entry> {
        let words = self.is_ready().then(|| operands.iter().map(|operand| operand.1))?;
        let key = (kind as u32, words.chain(list.iter().copied()).collect());
        let id = self.shared.get(&key).copied().unwrap_or_else(|| {
            let id = self.out.id();
            self.shared.insert(key, id);
            self.write_as(id, set, kind, operands, list).id
        });
        Some(Entry { id, kind })
    }

    pub(super) fn write_as(
        &mut self,
        id: Id,
        set: Set,
        kind: Kind,
        operands: Operands<'_>,
        list: &[u32],
    ) -> Entry {
        let (ids, words) = self.encode(id, set, kind, operands, list);
        self.code.push(Op::ExtInst, &[&ids[..], &words].concat(), &[]);
        Entry { id, kind }
    }

    /// Appends an instruction to a function, or to any other `code`.
    pub(crate) fn append(&mut self, code: &mut Code, kind: Kind, operands: Operands<'_>) {
        let id = self.out.id();
        self.append_as(code, id, kind, operands);
    }

    pub(super) fn append_as(&mut self, code: &mut Code, id: Id, kind: Kind, operands: Operands<'_>) {
        let (ids, words) = self.encode(id, self.set, kind, operands, &[]);
        code.push(Op::ExtInst, &[&ids[..], &words].concat(), &[]);
    }

    /// Operands that `set` lacks are dropped, and optional ones that are not given are left off.
    fn encode(
        &mut self,
        id: Id,
        set: Set,
        kind: Kind,
        operands: Operands<'_>,
        list: &[u32],
    ) -> ([u32; 4], Vec<u32>) {
        let given =
            |field: Field| operands.iter().find(|operand| operand.0 == field).map(|operand| operand.1);
        if let (Some(source), Some(line)) = (given(Field::Source), given(Field::Line)) {
            self.files.note_position(source, line, given(Field::Column).unwrap_or(0));
        }
        let fields = kind.fields(set);
        let count = fields.iter().rposition(|&field| given(field).is_some()).map_or(0, |last| last + 1);
        let mut words = Vec::with_capacity(count + list.len());
        for &field in &fields[..count] {
            words.push(match given(field) {
                number if field.is_number() => self.number(number.unwrap_or(0)),
                Some(id) => id,
                None => self.none(),
            });
        }
        words.extend(list.iter().take(LONGEST_LIST));
        let [void, import] = self.head(set);
        ([void, id, import, kind as u32], words)
    }

    fn head(&mut self, set: Set) -> [Id; 2] {
        let Self { out, state } = self;
        *state.pool.heads[set as usize]
            .get_or_insert_with(|| [out.intern(Op::TypeVoid, None, &[]), out.import(set.name())])
    }

    pub(super) fn void(&mut self) -> Id {
        self.head(self.set)[0]
    }

    /// DebugInfoNone.
    pub(super) fn none(&mut self) -> Id {
        self.pool.none.unwrap_or_else(|| {
            let id = self.out.id();
            self.pool.none = Some(id);
            self.write_as(id, self.set, Kind::InfoNone, &[], &[]).id
        })
    }

    pub(super) fn or_none(&mut self, entry: Option<Entry>) -> Id {
        entry.map_or_else(|| self.none(), |entry| entry.id)
    }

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

    pub(super) fn finish_constants(&mut self) {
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
