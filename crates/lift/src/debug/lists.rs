//! Builds every description, and then fills in the lists by which types, functions and units lead back to themselves.

use ir::debug::{Fields, Kind as Class, Node};
use module::debug::dwarf::tag;
use module::debug::{Field, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::depth::is_too_deep;
use super::operands::Debug;
use super::{Built, Reader};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum List {
    /// The members of a type, or what a function retains.
    Elements,
    Parameters,
    /// The one type of a function.
    Type,
    Enums,
    Retained,
    Globals,
    Imports,
}

#[derive(Default)]
pub(super) struct Lists<'a> {
    owners: Vec<Node<'a>>,
    items: FxHashMap<(Node<'a>, List), Vec<Node<'a>>>,
    seen: FxHashSet<(Node<'a>, List, Node<'a>)>,
    /// By owner, the most nodes that lie between it and another.
    spans: FxHashMap<Node<'a>, u32>,
}

impl<'a> Lists<'a> {
    fn add(&mut self, owner: Option<Node<'a>>, list: List, item: Node<'a>, depth: u32) {
        let Some(owner) = owner else { return };
        if !self.seen.insert((owner, list, item)) && list != List::Parameters {
            return;
        }
        self.items.entry((owner, list)).or_default().push(item);
        self.reach(owner, depth + 2);
    }

    fn reach(&mut self, owner: Node<'a>, depth: u32) {
        let span = self.spans.entry(owner).or_insert_with(|| {
            self.owners.push(owner);
            0
        });
        *span = depth.max(*span);
    }
}

impl<'a> Reader<'a> {
    pub(super) fn build_all(&mut self) {
        let all: Vec<_> = std::mem::take(&mut self.found.descriptions)
            .into_iter()
            .filter_map(|id| self.debug(id))
            .collect();
        // What names no unit falls to the first.
        for unit in all.iter().filter(|debug| debug.kind == Kind::CompilationUnit) {
            self.build(Some(unit.id));
        }
        let built: Vec<_> =
            all.into_iter().filter_map(|debug| Some((debug, self.build(Some(debug.id))?))).collect();
        built.iter().for_each(|&(debug, built)| self.fill(debug, built));
        built.iter().for_each(|&(debug, built)| self.enlist(debug, built));
        let lists = std::mem::take(&mut self.lists);
        for &owner in &lists.owners {
            let list =
                |list| lists.items.get(&(owner, list)).and_then(|items| self.list(items.iter().copied()));
            owner.complete(&Fields {
                elements: list(List::Elements),
                parameters: list(List::Parameters),
                ty: lists.items.get(&(owner, List::Type)).map(|types| types[0]),
                extra: [List::Enums, List::Retained, List::Globals, List::Imports].map(list),
                ..Fields::default()
            });
        }
        if is_too_deep(&lists.owners, &lists.spans) {
            let bare = Fields { ty: self.empty_function_type(), ..Fields::default() };
            lists.owners.iter().for_each(|owner| owner.complete(&bare));
        }
    }

    /// Puts what an instruction lists into the node that it is about.
    fn fill(&mut self, debug: Debug<'a>, built: Built<'a>) {
        let function_type = debug.get(Field::Type);
        let (list, ids, kinds): (_, _, &[Kind]) = match debug.kind {
            Kind::TypeComposite => (
                List::Elements,
                debug.rest(),
                &[Kind::TypeMember, Kind::TypeInheritance, Kind::FunctionDeclaration],
            ),
            Kind::TypeTemplate => (List::Parameters, debug.rest(), &[Kind::TypeTemplateParameter]),
            Kind::Function => (List::Type, function_type.as_slice(), &[Kind::TypeFunction]),
            _ => return,
        };
        self.lists.reach(built.node, built.depth);
        for &id in ids {
            self.walk.mentioned.insert(id);
            if let Some(item) = self.build(Some(id)).filter(|item| kinds.contains(&item.kind)) {
                self.lists.add(Some(built.node), list, item.node, item.depth);
            }
        }
    }

    /// Puts a node into the list that LLVM keeps it in. What nothing leads to would be lost.
    fn enlist(&mut self, debug: Debug<'a>, built: Built<'a>) {
        let is_alone = !self.walk.mentioned.contains(&debug.id);
        let parent = debug.get(Field::Parent).and_then(|parent| *self.walk.done.get(&parent)?);
        let (owner, list, item) = match debug.kind {
            Kind::LocalVariable => (built.subprogram, List::Elements, built.node),
            Kind::ImportedEntity if parent.is_some_and(Built::is_local_scope) => {
                (built.subprogram, List::Elements, built.node)
            }
            Kind::FunctionDeclaration if parent.is_some_and(|parent| parent.kind == Kind::TypeComposite) => {
                (parent.map(|class| class.node), List::Elements, built.node)
            }
            Kind::ImportedEntity => (None, List::Imports, built.node),
            Kind::GlobalVariable => match self.global_expression(debug, built.node) {
                Some(expression) => (None, List::Globals, expression),
                None => return,
            },
            Kind::Module | Kind::ModuleIntel if is_alone => match self.import_of(built) {
                Some(import) => (None, List::Imports, import),
                None => return,
            },
            _ if built.subprogram.is_some() => return,
            Kind::TypeEnum => (None, List::Enums, built.node),
            Kind::TypeComposite => (None, List::Retained, built.node),
            Kind::Typedef | Kind::FunctionDeclaration if is_alone => (None, List::Retained, built.node),
            _ => return,
        };
        let owner = owner.or(built.unit).or_else(|| self.any_unit(None));
        self.lists.add(owner, list, item, built.depth + 1);
    }

    /// OpenCL.DebugInfo.100 from our writer has modules, but not their imports.
    fn import_of(&mut self, module: Built<'a>) -> Option<Node<'a>> {
        let (scope, value) = (module.unit.or_else(|| self.any_unit(None)), Some(module.node));
        self.context.debug_node(&Fields {
            kind: Class::Import,
            tag: tag::IMPORTED_MODULE,
            scope,
            value,
            ..Fields::default()
        })
    }
}
