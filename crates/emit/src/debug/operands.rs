//! Encodes one debug instruction.

use module::debug::{Field, Kind, Set};
use module::spirv::Op;
use module::{Code, Id};

use super::{Entry, Writer};

/// Of members, parameters and the like. It fits one instruction.
pub(super) const LONGEST_LIST: usize = 65_000;
/// Between an instruction's first word and its operands: type, result, set and number.
pub(super) const HEAD_WORDS: usize = 5;

pub(super) type Operands<'a> = &'a [(Field, u32)];

impl Writer<'_, '_> {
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
}
