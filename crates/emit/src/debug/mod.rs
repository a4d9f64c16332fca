//! Debug info. `body::debug` marks the instructions, and asks here for the ids of scopes and variables.
//!
//! The output has two judges that disagree with the specifications, and with each other: `spirv-val`, and the
//! Khronos reader inside OpenCL drivers. What either refuses is said another way or left out, except in the legacy
//! set, which only the second reads. docs/reference/debug-info.md lists the cases.

mod arrays;
mod auxiliary;
mod composites;
mod operands;
mod pool;
mod scopes;
mod sources;
mod types;
mod variables;
mod walk;

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use ir::debug::Node;
use module::debug::{DEBUG_MODULE, DebugInfo, Kind, Set};
use module::{Builder, Code, Id, Section};
use rustc_hash::FxHashMap;

use crate::Emitter;
use options::DebugOptions;

/// An instruction that has been written.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) id: Id,
    pub(crate) kind: Kind,
}

/// What is written once nothing waits for it any more, since it may lead back to what mentions it.
#[derive(Clone, Copy)]
enum Late<'c> {
    Node(Node<'c>),
    /// The template parameters of a type or function.
    Template(Node<'c>, Id),
}

/// What is known of a module's debug info.
pub(crate) struct State<'c> {
    /// Without [`Self::has_scopes`] only lines are written, and this is not imported.
    pub(crate) set: Set,
    pub(crate) has_scopes: bool,
    allows_extra_operations: bool,
    has_module_extension: bool,
    dwarf_version: u32,
    /// The instructions that stand outside functions, which follow all types, constants and variables.
    code: Code,
    pool: pool::Pool<'c>,
    files: sources::Files<'c>,
    walk: walk::Walk<'c>,
    composites: composites::Composites<'c>,
    /// The unit of the function or list that is being written, which is the parent of what has none.
    unit: Node<'c>,
    late: VecDeque<(Late<'c>, Node<'c>)>,
    /// By subprogram, where in `code` the id of its function goes.
    function_gaps: FxHashMap<Node<'c>, usize>,
    /// By global variable of the source, the variable or constant that it is.
    storage: FxHashMap<Node<'c>, Id>,
    /// By expression, its id, or `None` if it has an operation that the set lacks.
    expressions: FxHashMap<Node<'c>, Option<Id>>,
    /// Instructions that are nothing but their operands.
    shared: FxHashMap<(u32, Vec<u32>), Id>,
    has_build_identifier: bool,
}

/// The state, together with the module that it writes into.
pub(crate) struct Writer<'w, 'c> {
    out: &'w mut Builder,
    state: &'w mut State<'c>,
}

impl<'c> Deref for Writer<'_, 'c> {
    type Target = State<'c>;

    fn deref(&self) -> &State<'c> {
        self.state
    }
}

impl<'c> DerefMut for Writer<'_, 'c> {
    fn deref_mut(&mut self) -> &mut State<'c> {
        self.state
    }
}

impl<'c> Emitter<'c> {
    /// `None` if there is no debug info to write.
    #[inline]
    pub(crate) fn debug(&mut self) -> Option<Writer<'_, 'c>> {
        Some(Writer { state: self.debug.as_deref_mut()?, out: &mut self.out })
    }

    /// Comes after the variables, and before the functions.
    pub(crate) fn begin_debug_info(&mut self, options: DebugOptions) {
        const USUAL_DWARF_VERSION: u64 = 4;
        let units = self.module.compile_units();
        let Some(&unit) = units.first().filter(|_| options.form != DebugInfo::None) else { return };
        let set = options.form.set();
        self.debug = Some(Box::new(State {
            set: set.unwrap_or(Set::OpenCl),
            has_scopes: set.is_some(),
            allows_extra_operations: options.allows_extra_operations || set == Some(Set::Shader200),
            has_module_extension: self.target.has(DEBUG_MODULE),
            dwarf_version: self.module.dwarf_version().unwrap_or(USUAL_DWARF_VERSION) as u32,
            code: Code::default(),
            pool: pool::Pool::default(),
            files: sources::Files::default(),
            walk: walk::Walk::default(),
            composites: composites::Composites::default(),
            unit,
            late: VecDeque::new(),
            function_gaps: FxHashMap::default(),
            storage: FxHashMap::default(),
            expressions: FxHashMap::default(),
            shared: FxHashMap::default(),
            has_build_identifier: false,
        }));
        let mut globals = Vec::new();
        for variable in self.module.variables() {
            let id = self.constants.get(&*variable).map(|typed| typed.id);
            globals.extend(variable.debug_nodes().map(|node| (node, id)));
        }
        let Some(mut writer) = self.debug().filter(|writer| writer.has_scopes) else { return };
        for unit in units {
            writer.entry(unit);
        }
        globals.into_iter().for_each(|(node, id)| writer.note_global(node, id));
    }

    /// Comes after all that has a type or a name.
    pub(crate) fn finish_debug_info(&mut self) {
        let version = self.target.version;
        let Some(mut writer) = self.debug().filter(|writer| writer.has_scopes) else { return };
        let first_unit = writer.unit;
        while let Some((late, unit)) = writer.late.pop_front() {
            writer.unit = unit;
            match late {
                Late::Node(node) => _ = writer.entry(node),
                Late::Template(node, target) => writer.template(node, target),
            }
        }
        writer.finish_sources();
        writer.finish_constants();
        writer.name_producer(first_unit, version);
        let Writer { out, state } = writer;
        out.section(Section::Globals).append(&state.files.code);
        out.section(Section::Globals).append(&state.code);
    }
}

impl<'c> Writer<'_, 'c> {
    fn postpone(&mut self, late: Late<'c>) {
        let unit = self.unit;
        self.late.push_back((late, unit));
    }

    /// Whether to keep to what `spirv-val` accepts.
    fn is_validated(&self) -> bool {
        self.set != Set::Legacy
    }
}

/// The nodes of a list that may be absent.
fn listed<'c>(list: Option<Node<'c>>) -> impl Iterator<Item = Node<'c>> {
    list.into_iter().flat_map(Node::items).flatten()
}

/// An integer constant, extended by its sign.
fn signed(node: Option<Node<'_>>) -> Option<i64> {
    node?.constant()?.as_int()
}
