//! `!alias.scope` and `!noalias`, for SPV_INTEL_memory_access_aliasing.

use ir::Metadata;
use module::Operand::IdRef;
use module::spirv::Op;
use module::{Id, Section};

use crate::Emitter;

impl<'c> Emitter<'c> {
    /// The declaration of a list of scopes. `None` if it has no scope that is well formed.
    pub(crate) fn alias_scopes(&mut self, list: Metadata<'c>) -> Option<Id> {
        self.alias_declaration(Op::AliasScopeListDeclINTEL, list, |emitter| {
            let scopes: Vec<_> = list.operands().filter_map(|scope| emitter.alias_scope(scope)).collect();
            (!scopes.is_empty()).then_some(scopes)
        })
    }

    fn alias_scope(&mut self, scope: Metadata<'c>) -> Option<Id> {
        self.alias_declaration(Op::AliasScopeDeclINTEL, scope, |emitter| {
            let domain = emitter
                .alias_declaration(Op::AliasDomainDeclINTEL, scope.operand(1)?, |_| Some(Vec::new()))?;
            Some(vec![domain])
        })
    }

    fn alias_declaration(
        &mut self,
        op: Op,
        node: Metadata<'c>,
        operands: impl FnOnce(&mut Self) -> Option<Vec<Id>>,
    ) -> Option<Id> {
        if let Some(&id) = self.hints.alias_declarations.get(&(op.into(), node)) {
            return Some(id);
        }
        let operands: Vec<_> = operands(self)?.into_iter().map(IdRef).collect();
        let id = self.out.id();
        self.out.section(Section::AliasDeclarations).push(op, &[id], &operands);
        self.hints.alias_declarations.insert((op.into(), node), id);
        Some(id)
    }
}
