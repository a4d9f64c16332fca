//! Debug info, from any of its instruction sets, or from OpLine alone.
//!
//! The decoder has not looked into these instructions, and producers stray from their grammar. So nothing here is an
//! error: an operand that is missing, of the wrong kind or part of a cycle counts as absent, and what cannot do
//! without it is left out.

mod auxiliary;
mod composites;
mod depth;
mod lists;
mod locations;
mod operands;
mod scopes;
mod sources;
mod survey;
mod types;
mod variables;
mod walk;

use ir::Context;
use ir::debug::{Fields, Node};
use module::Id;
use module::debug::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use auxiliary::restore_auxiliary_data;

use crate::survey::Survey;
use crate::values::Values;

/// What a debug instruction has become.
#[derive(Clone, Copy)]
struct Built<'a> {
    node: Node<'a>,
    kind: Kind,
    /// The function that this is, or is inside of. For an inlining, the one that holds the code in the end.
    subprogram: Option<Node<'a>>,
    unit: Option<Node<'a>>,
    /// Of a type, in bits.
    size: u64,
    is_unsigned: bool,
    /// How many nodes lie on the longest way from this one, not counting [`lists`].
    depth: u32,
}

impl<'a> Built<'a> {
    /// A node that leads to no other, and is inside of none.
    fn leaf(node: Node<'a>, kind: Kind) -> Self {
        Self { node, kind, subprogram: None, unit: None, size: 0, is_unsigned: false, depth: 1 }
    }
}

struct Reader<'a> {
    survey: &'a Survey<'a>,
    context: &'a Context,
    pointer_bits: u64,
    found: survey::Found,
    walk: walk::Walk<'a>,
    files: sources::Files<'a>,
    strings: FxHashMap<Id, Option<Node<'a>>>,
    lists: lists::Lists<'a>,
    units: Vec<Node<'a>>,
    dwarf_version: u32,
    /// By function and position, the variable that is that argument.
    arguments: FxHashMap<(Node<'a>, u32), Node<'a>>,
    /// The global expressions that belong on an OpVariable.
    globals: Vec<(Id, Node<'a>)>,
    /// The subprograms that belong to a function. Each can have only one.
    taken: FxHashSet<Node<'a>>,
}

impl<'a> Reader<'a> {
    fn new(survey: &'a Survey<'a>, output: ir::Module<'a>) -> Self {
        let mut reader = Self {
            survey,
            context: output.context(),
            pointer_bits: output.layout().size_type().bits().into(),
            found: survey::Found::default(),
            walk: walk::Walk::default(),
            files: sources::Files::for_words(survey.input.words().len()),
            strings: FxHashMap::default(),
            lists: lists::Lists::default(),
            units: Vec::new(),
            dwarf_version: 0,
            arguments: FxHashMap::default(),
            globals: Vec::new(),
            taken: FxHashSet::default(),
        };
        reader.survey_instructions();
        reader.build_all();
        reader
    }

    /// Makes a node, unless something that it needs is still missing.
    fn make(&mut self, kind: Kind, fields: &Fields<'a>) -> Option<Built<'a>> {
        let depth = self.depth_of_next()?;
        let node = self.context.debug_node(fields)?;
        Some(Built { size: fields.size, depth, ..Built::leaf(node, kind) })
    }

    /// The same for a node that lies inside `parent`.
    fn make_in(&mut self, parent: Option<Built<'a>>, kind: Kind, fields: &Fields<'a>) -> Option<Built<'a>> {
        let (subprogram, unit) = parent.map_or((None, None), |parent| (parent.subprogram, parent.unit));
        Some(Built { subprogram, unit, ..self.make(kind, fields)? })
    }

    fn list(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Option<Node<'a>> {
        Some(self.context.debug_list(&nodes.into_iter().map(Some).collect::<Vec<_>>()))
    }
}

/// All that is known of the module's debug info.
pub(crate) struct DebugInfo<'a> {
    survey: &'a Survey<'a>,
    output: ir::Module<'a>,
    /// `None` while there has been no debug info.
    reader: Option<Box<Reader<'a>>>,
    /// The function being lifted, and its id.
    function: Option<(ir::Function<'a>, Id)>,
    cursor: locations::Cursor<'a>,
}

impl<'a> DebugInfo<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, output: ir::Module<'a>) -> Self {
        Self { survey, output, reader: None, function: None, cursor: locations::Cursor::default() }
    }

    /// Reads what stands outside functions, if the module imports a set for debug info.
    pub(crate) fn read_declarations(&mut self) {
        if self.survey.input.extended_sets().any(|(_, name)| module::debug::Set::named(name).is_some()) {
            self.start_reader();
        }
    }

    fn start_reader(&mut self) {
        self.reader.get_or_insert_with(|| Box::new(Reader::new(self.survey, self.output)));
    }

    pub(crate) fn finish(self, values: &Values<'a>) {
        const DWARF_VERSIONS: std::ops::RangeInclusive<u32> = 2..=5;
        const USUAL_DWARF_VERSION: u32 = 4;
        let Some(reader) = self.reader.filter(|reader| !reader.units.is_empty()) else { return };
        for (id, node) in reader.globals {
            let holder = values.anywhere(id).and_then(ir::Value::as_global);
            holder
                .filter(|holder| holder.as_function().is_none())
                .inspect(|holder| holder.attach_debug_node(node));
        }
        let version = Some(reader.dwarf_version).filter(|version| DWARF_VERSIONS.contains(version));
        self.output.set_compile_units(&reader.units, version.unwrap_or(USUAL_DWARF_VERSION));
        self.output.locate_calls();
    }
}
