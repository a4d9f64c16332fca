//! Files: their paths, checksums and text.
//!
//! `spirv-val` holds every line and column against the text. So DebugSource is written last, with the text only if
//! all fit, which they may not after a `#line`.

use ir::debug::{Kind as Class, Node};
use module::debug::dwarf::CHECKSUMS;
use module::debug::{Field, Kind, Set};
use module::{Code, Id};
use rustc_hash::FxHashMap;

use super::Writer;
use super::pool::{LONGEST_STRING, new_string};

#[derive(Default)]
pub(super) struct Files<'c> {
    paths: FxHashMap<Option<Node<'c>>, Id>,
    ids: FxHashMap<Option<Node<'c>>, Id>,
    /// By DebugSource whose text is to be written, the length of each line.
    line_lengths: FxHashMap<Id, Vec<usize>>,
    pub(super) code: Code,
}

impl Files<'_> {
    pub(super) fn note_position(&mut self, source: Id, line: u32, column: u32) {
        let (Some(lengths), Some(index)) = (self.line_lengths.get(&source), line.checked_sub(1)) else {
            return;
        };
        if lengths.get(index as usize).is_none_or(|&length| column as usize > length + 1) {
            self.line_lengths.remove(&source);
        }
    }
}

fn text_of(file: Option<Node<'_>>) -> Option<String> {
    file?.fields().extra[2]?.string().filter(|text| !text.is_empty())
}

fn checksum_of(file: Option<Node<'_>>) -> Option<String> {
    let fields = file?.fields();
    Some(format!(
        "{}{}",
        CHECKSUMS.get(fields.number.checked_sub(1)? as usize)?.0,
        fields.extra[1]?.string()?
    ))
}

fn path_of(file: Node<'_>) -> String {
    let fields = file.fields();
    let [name, directory] =
        [fields.name, fields.extra[0]].map(|part| part.and_then(Node::string).unwrap_or_default());
    // The input may come from another system, so this is not left to `Path`.
    let is_absolute = name.starts_with(['/', '\\']) || matches!(name.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    if is_absolute || directory.is_empty() || name.is_empty() {
        return name;
    }
    format!("{}/{name}", directory.strip_suffix('/').unwrap_or(&directory))
}

impl<'c> Writer<'_, 'c> {
    /// The OpString of a file's path.
    pub(crate) fn path(&mut self, file: Option<Node<'c>>) -> Id {
        self.files.paths.get(&file).copied().unwrap_or_else(|| {
            let id = self.string(&file.map(path_of).unwrap_or_default());
            self.files.paths.insert(file, id);
            id
        })
    }

    /// The DebugSource of a file.
    pub(crate) fn source(&mut self, file: Option<Node<'c>>) -> Id {
        self.files.ids.get(&file).copied().unwrap_or_else(|| {
            let id = self.out.id();
            self.files.ids.insert(file, id);
            if let Some(text) = text_of(file.filter(|file| file.fields().kind == Class::File)) {
                self.files.line_lengths.insert(id, text.lines().map(str::len).collect());
            }
            id
        })
    }

    pub(super) fn finish_sources(&mut self) {
        let mut sources: Vec<_> = self.files.ids.drain().collect();
        sources.sort_by_key(|source| source.1);
        let mut code = Code::default();
        for (file, id) in sources {
            let mut text =
                text_of(file).filter(|_| self.files.line_lengths.contains_key(&id)).unwrap_or_default();
            if !self.set.is_non_semantic() && text.len() > LONGEST_STRING {
                text.clear();
            }
            // The sets have no operand for a checksum. llvm-spirv passes it off as the text, which is not valid.
            match checksum_of(file) {
                Some(checksum) if self.set == Set::Legacy && text.is_empty() => text = checksum,
                Some(checksum) => self.name_id(id, &checksum),
                None => {}
            }
            let mut rest = text.as_str();
            let mut operands = vec![(Field::Name, self.path(file))];
            operands.extend(self.take_piece(&mut rest).map(|piece| (Field::Text, piece)));
            self.append_as(&mut code, id, Kind::Source, &operands);
            while let Some(piece) = self.take_piece(&mut rest) {
                self.append(&mut code, Kind::SourceContinued, &[(Field::Text, piece)]);
            }
        }
        self.files.code = code;
    }

    /// As many whole lines as fit a string, or a part of one that is longer.
    fn take_piece(&mut self, text: &mut &str) -> Option<Id> {
        let most = text.floor_char_boundary(LONGEST_STRING);
        let end = text[..most].rfind('\n').filter(|_| most < text.len()).map_or(most, |newline| newline + 1);
        let (piece, rest) = text.split_at(end);
        *text = rest;
        (!piece.is_empty()).then(|| new_string(self.out, piece))
    }
}
