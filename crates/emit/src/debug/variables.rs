//! Variables, and the expressions that say how to get at their values.

use ir::debug::{Fields, Node};
use module::Id;
use module::debug::dwarf::{self, LITERALS, Operation, flag, op};
use module::debug::{Field, Kind};

use super::{Entry, Late, Writer};

impl<'c> Writer<'_, 'c> {
    /// Takes note of a global expression, and of the variable that has it attached.
    pub(super) fn note_global(&mut self, node: Node<'c>, holder: Option<Id>) {
        let fields = node.fields();
        let Some(variable) = fields.declaration else { return };
        // There is no operand for the expression, so a variable that holds only a part counts as optimized out.
        let storage = match fields.value.map_or(&[][..], Node::words) {
            [] | [op::CONSTU, _, op::SWAP, op::XDEREF] => holder,
            &[op::CONSTU | op::CONSTS, value, op::STACK_VALUE] => Some(self.integer(value)),
            _ => None,
        };
        self.storage.extend(storage.map(|storage| (variable, storage)));
        self.postpone(Late::Node(variable));
    }

    pub(super) fn global_variable(&mut self, node: Node<'c>, variable: &Fields<'c>) -> Option<Entry> {
        let flags = if variable.is_local { flag::LOCAL } else { 0 }
            | if variable.is_definition { flag::DEFINITION } else { 0 };
        let mut operands = vec![
            (Field::Name, self.text(variable.name)),
            (Field::Type, self.some_type(variable.ty)),
            (Field::LinkageName, self.text(variable.linkage)),
            (Field::Flags, flags),
        ];
        operands.extend(self.place(variable));
        operands.extend(self.storage.get(&node).map(|&storage| (Field::Value, storage)));
        let member = self.need(variable.declaration).filter(|member| member.kind == Kind::TypeMember);
        operands.extend(member.map(|member| (Field::Declaration, member.id)));
        self.write(Kind::GlobalVariable, &operands, &[])
    }

    pub(super) fn local_variable(&mut self, variable: &Fields<'c>) -> Option<Entry> {
        let mut operands = vec![
            (Field::Parent, self.need_local_scope(variable.scope)?),
            (Field::Name, self.text(variable.name)),
            (Field::Type, self.some_type(variable.ty)),
            (Field::Source, self.source(variable.file)),
            (Field::Line, variable.line),
            (Field::Flags, dwarf::spirv_flags(variable.flags)),
        ];
        operands.extend((variable.number != 0).then_some((Field::Number, variable.number)));
        self.write(Kind::LocalVariable, &operands, &[])
    }

    /// `None` if the set cannot express it.
    pub(crate) fn expression(&mut self, node: Node<'c>) -> Option<Id> {
        if let Some(&known) = self.expressions.get(&node) {
            return known;
        }
        let id = self.expression_of(node.words());
        if self.is_ready() {
            self.expressions.insert(node, id);
        }
        id
    }

    /// The same for DWARF's operations, each followed by its operands.
    pub(crate) fn expression_of(&mut self, mut words: &[u64]) -> Option<Id> {
        let mut steps = Vec::new();
        while let Some(&number) = words.split_off_first() {
            if LITERALS.1.contains(&number) {
                steps.push((Operation::of_dwarf(op::CONSTU)?, vec![(number - LITERALS.1.start) as u32]));
                continue;
            }
            let operation =
                Operation::of_dwarf(number).filter(|row| !row.is_extra() || self.allows_extra_operations)?;
            let narrow = |&word: &u64| match number {
                op::CONSTS => i32::try_from(word as i64).ok().map(i32::cast_unsigned),
                _ => u32::try_from(word).ok(),
            };
            steps.push((
                operation,
                words.split_off(..operation.operands)?.iter().map(narrow).collect::<Option<_>>()?,
            ));
        }
        let mut list = Vec::new();
        for (operation, operands) in steps {
            let operands: Vec<_> = operands.into_iter().map(|operand| self.number(operand)).collect();
            list.push(self.share(self.set, Kind::Operation, &[(Field::Tag, operation.spirv)], &operands)?.id);
        }
        Some(self.share(self.set, Kind::Expression, &[], &list)?.id)
    }
}
