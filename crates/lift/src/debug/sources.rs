//! Files: their paths, checksums and text.

use ir::debug::{Fields, Kind as Class, Node};
use module::Id;
use module::debug::dwarf::CHECKSUMS;
use module::debug::{Field, Kind};
use rustc_hash::FxHashMap;

use super::operands::{Debug, string_node};
use super::{Built, Reader};

pub(super) struct Files<'a> {
    /// By path. OpLine has nothing else to tell files apart by.
    nodes: FxHashMap<Option<Node<'a>>, Option<Node<'a>>>,
    /// How many more words of text may be read. Sources can share one long string.
    words_left: usize,
}

impl Files<'_> {
    pub(super) fn for_words(words: usize) -> Self {
        Self { nodes: FxHashMap::default(), words_left: 4 * words }
    }
}

/// LLVM's number for the kind, and the digits.
fn checksum(marked: &str) -> Option<(u32, &str)> {
    (1..).zip(CHECKSUMS).find_map(|(kind, (mark, length))| {
        let digits = marked.strip_prefix(mark).filter(|digits| digits.len() == length)?;
        digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some((kind, digits))
    })
}

impl<'a> Reader<'a> {
    /// The file of an instruction's Source operand.
    pub(super) fn file_of(&mut self, debug: Debug<'a>) -> Option<Node<'a>> {
        let source = self.need(debug.get(Field::Source)).filter(|source| source.kind == Kind::Source)?;
        source.node.fields().name.map(|_| source.node)
    }

    /// The file whose path is the OpString `id`.
    pub(super) fn file_named(&mut self, id: Id) -> Option<Node<'a>> {
        let path = self.string(Some(id))?;
        self.file(Some(path), "", "")
    }

    pub(super) fn source(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let mut text = self.source_text(debug.get(Field::Text));
        let after = self.survey.input.instructions_from(self.survey.definition(debug.id).end());
        let pieces =
            after.map_while(|next| self.decode(next).filter(|next| next.kind == Kind::SourceContinued));
        for piece in pieces.collect::<Vec<_>>() {
            text += &self.source_text(piece.get(Field::Text));
        }
        // llvm-spirv has a checksum in operands of its own, or in the text's place. Ours is the source's name.
        let marked = match CHECKSUMS.get(self.number(debug, Field::Tag) as usize) {
            Some((mark, _)) if debug.get(Field::Value).is_some() => {
                format!("{mark}{}", self.source_text(debug.get(Field::Value)))
            }
            _ if checksum(&text).is_some() => std::mem::take(&mut text),
            _ => self.survey.name(debug.id).unwrap_or_default(),
        };
        let path = self.text(debug, Field::Name);
        Some(Built::leaf(self.file(path, &marked, &text)?, Kind::Source))
    }

    fn source_text(&mut self, id: Option<Id>) -> String {
        let words =
            self.string_words(id).filter(|words| words.len() <= self.files.words_left).unwrap_or_default();
        self.files.words_left -= words.len();
        crate::words::text(words)
    }

    pub(super) fn file(
        &mut self,
        path: Option<Node<'a>>,
        marked_checksum: &str,
        text: &str,
    ) -> Option<Node<'a>> {
        let context = self.context;
        *self.files.nodes.entry(path).or_insert_with(|| {
            let path = path.and_then(Node::string).unwrap_or_default();
            let (directory, name) = match path.rsplit_once(['/', '\\']) {
                Some((directory, name)) if !directory.is_empty() && !name.is_empty() => (directory, name),
                _ => ("", path.as_str()),
            };
            let (number, digits) = checksum(marked_checksum).unwrap_or_default();
            let [name, directory, digits, text] =
                [name, directory, digits, text].map(|part| string_node(context, part));
            context.debug_node(&Fields {
                kind: Class::File,
                name,
                number,
                extra: [directory, digits, text, None],
                ..Fields::default()
            })
        })
    }
}
