//! The scopes of SPV_INTEL_memory_access_aliasing, as `!alias.scope` and `!noalias`.

use builtins::hints::spellings::ALIASING;
use ir::{Context, Metadata, Value};
use module::Id;
use module::spirv::Op;
use rustc_hash::FxHashMap;

use super::Nodes;
use crate::survey::Survey;
use crate::words::memory_operands;

pub(crate) struct AliasScopes<'a> {
    survey: &'a Survey<'a>,
    context: &'a Context,
    /// By declaration, a domain, a scope or a list of scopes.
    nodes: FxHashMap<Id, Option<Metadata<'a>>>,
}

impl<'a> AliasScopes<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, context: &'a Context) -> Self {
        Self { survey, context, nodes: FxHashMap::default() }
    }

    /// `words` start with memory operands.
    pub(crate) fn attach_stated(&mut self, access: Value<'a>, words: &[u32]) {
        if !words.first().is_some_and(|mask| ALIASING.iter().any(|&(_, bit, _)| mask & bit != 0)) {
            return;
        }
        for (bit, parameters) in memory_operands(words) {
            if let (Some(&(kind, ..)), &[list]) = (ALIASING.iter().find(|row| row.1 == bit), parameters) {
                self.attach(access, kind, list);
            }
        }
    }

    pub(crate) fn attach_decorated(&mut self, id: Id, call: Value<'a>) {
        for (kind, _, decoration) in ALIASING {
            if let Some(list) =
                self.survey.literal(id, decoration).filter(|_| call.as_instruction().is_some())
            {
                self.attach(call, kind, list);
            }
        }
    }

    fn attach(&mut self, access: Value<'a>, kind: &str, list: Id) {
        self.node(list, Op::AliasScopeListDeclINTEL).inspect(|&list| access.set_metadata(kind, list));
    }

    /// `None` unless `id` is an `op` whose operands are what they should be. Then the hint is dropped.
    fn node(&mut self, id: Id, op: Op) -> Option<Metadata<'a>> {
        let declaration =
            self.survey.input.definition(id).filter(|declaration| declaration.opcode() == op)?;
        if let Some(&known) = self.nodes.get(&id) {
            return known;
        }
        let node = match op {
            Op::AliasScopeListDeclINTEL => {
                let scopes =
                    declaration.operands.iter().map(|&scope| self.node(scope, Op::AliasScopeDeclINTEL));
                scopes.collect::<Option<Vec<_>>>().map(|scopes| self.context.tuple(scopes))
            }
            // Scopes and domains start with themselves, as loops do.
            Op::AliasScopeDeclINTEL => (self.node(declaration.operands[0], Op::AliasDomainDeclINTEL))
                .map(|domain| self.context.loop_node(&[domain])),
            _ => Some(self.context.loop_node(&[])),
        };
        self.nodes.insert(id, node);
        node
    }
}
