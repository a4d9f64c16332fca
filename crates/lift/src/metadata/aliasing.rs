//! The scopes of SPV_INTEL_memory_access_aliasing, as `!alias.scope` and `!noalias`.

use builtins::hints::spellings::ALIASING;
use ir::{Metadata, Value};
use module::Id;
use module::grammar::{Enumerant, OperandKind, enumerant_values};
use module::spirv::Op;

use crate::Lifter;

impl<'a> Lifter<'a> {
    /// `words` start with memory operands.
    pub(crate) fn scopes_from_operands(&mut self, access: Value<'a>, words: &[u32]) {
        let Some((&mask, mut parameters)) = words.split_first() else { return };
        let kind = OperandKind::MemoryAccess;
        for bit in enumerant_values(kind, mask).filter(|_| ALIASING.iter().any(|row| mask & row.1 != 0)) {
            let count = Enumerant::find(kind, bit).map_or(0, |row| row.parameters.len());
            let own = parameters.split_off(..count).unwrap_or_default();
            if let Some((row, &list)) = ALIASING.iter().find(|row| row.1 == bit).zip(own.first()) {
                self.attach_scopes(access, row.0, list);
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
