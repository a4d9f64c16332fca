//! The scopes of SPV_INTEL_memory_access_aliasing, as `!alias.scope` and `!noalias`.

use builtins::hints::spellings::ALIASING;
use ir::{Metadata, Value};
use module::Id;
use module::spirv::Op;

use crate::Lifter;
use crate::instructions::memory_operands;

impl<'a> Lifter<'a> {
    /// `words` start with memory operands.
    pub(crate) fn scopes_from_operands(&mut self, access: Value<'a>, words: &[u32]) {
        if !words.first().is_some_and(|mask| ALIASING.iter().any(|&(_, bit, _)| mask & bit != 0)) {
            return;
        }
        for (bit, parameters) in memory_operands(words) {
            if let (Some(&(kind, ..)), &[list]) = (ALIASING.iter().find(|row| row.1 == bit), parameters) {
                self.attach_scopes(access, kind, list);
            }
        }
    }

    pub(super) fn scopes_from_decorations(&mut self, id: Id, call: Value<'a>) {
        for (kind, _, decoration) in ALIASING {
            if let Some(list) =
                self.survey.literal(id, decoration).filter(|_| call.as_instruction().is_some())
            {
                self.attach_scopes(call, kind, list);
            }
        }
    }

    fn attach_scopes(&mut self, access: Value<'a>, kind: &str, list: Id) {
        self.alias_node(list, Op::AliasScopeListDeclINTEL).inspect(|&list| access.set_metadata(kind, list));
    }

    /// `None` unless `id` is an `op` whose operands are what they should be. Then the hint is dropped.
    fn alias_node(&mut self, id: Id, op: Op) -> Option<Metadata<'a>> {
        let declaration =
            self.survey.input.definition(id).filter(|declaration| declaration.opcode() == op)?;
        if let Some(&known) = self.alias_nodes.get(&id) {
            return known;
        }
        let node = match op {
            Op::AliasScopeListDeclINTEL => {
                let scopes =
                    declaration.operands.iter().map(|&scope| self.alias_node(scope, Op::AliasScopeDeclINTEL));
                scopes.collect::<Option<Vec<_>>>().map(|scopes| self.tuple(scopes))
            }
            // Scopes and domains start with themselves, as loops do.
            Op::AliasScopeDeclINTEL => (self.alias_node(declaration.operands[0], Op::AliasDomainDeclINTEL))
                .map(|domain| self.context.loop_node(&[domain])),
            _ => Some(self.context.loop_node(&[])),
        };
        self.alias_nodes.insert(id, node);
        node
    }
}
