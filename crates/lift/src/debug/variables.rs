//! Variables, and the expressions that say how to get at their values.

use ir::debug::{Fields, Kind as Class, Node};
use module::debug::dwarf::{self, LITERALS, Operation, flag, op};
use module::debug::{Field, Kind};

use super::operands::Debug;
use super::{Built, Reader};

impl<'a> Reader<'a> {
    pub(super) fn global_variable(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let ((parent, declared), flags) = (self.declared(debug), self.number(debug, Field::Flags));
        let member =
            self.need(debug.get(Field::Declaration)).filter(|member| member.kind == Kind::TypeMember);
        let fields = Fields {
            kind: Class::GlobalVariable,
            scope: parent.map(|parent| parent.node),
            ty: Some(self.object_type(debug.get(Field::Type))?.node),
            is_local: flags & flag::LOCAL != 0,
            is_definition: flags & flag::DEFINITION != 0,
            declaration: member.map(|member| member.node),
            ..declared
        };
        self.make_in(parent, debug.kind, &fields)
    }

    /// A global variable together with its value, if that is a constant or an expression.
    pub(super) fn global_expression(&mut self, debug: Debug<'a>, variable: Node<'a>) -> Option<Node<'a>> {
        let holder = debug.get(Field::Value);
        let stated = match self.integer(holder) {
            Some((bits, _)) => self.context.debug_expression(&[op::CONSTU, bits, op::STACK_VALUE]),
            None => self.build(holder).filter(|built| built.kind == Kind::Expression).map(|built| built.node),
        };
        let value = stated.or(self.context.debug_expression(&[]));
        let fields =
            Fields { kind: Class::GlobalExpression, declaration: Some(variable), value, ..Fields::default() };
        let node = self.context.debug_node(&fields)?;
        self.globals.extend(holder.filter(|_| stated.is_none()).map(|holder| (holder, node)));
        Some(node)
    }

    pub(super) fn local_variable(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let ((parent, declared), ty) = (self.declared(debug), self.object_type(debug.get(Field::Type)));
        let function = parent.filter(|parent| parent.is_local_scope())?.subprogram?;
        let literal = debug.get(Field::Number).filter(|_| self.found.has_literal_arguments);
        let fields = Fields {
            kind: Class::LocalVariable,
            ty: Some(ty?.node),
            flags: dwarf::llvm_flags(self.number(debug, Field::Flags)),
            number: u16::try_from(literal.unwrap_or_else(|| self.number(debug, Field::Number)))
                .map_or(0, u32::from),
            ..declared
        };
        let built = self.make_in(parent, debug.kind, &fields)?;
        // LLVM allows one variable for each argument.
        if fields.number == 0
            || *self.arguments.entry((function, fields.number)).or_insert(built.node) == built.node
        {
            return Some(built);
        }
        self.make_in(parent, debug.kind, &Fields { number: 0, ..fields })
    }

    /// `None` if LLVM cannot say the same.
    pub(super) fn expression(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let mut words = Vec::new();
        for (position, &id) in debug.rest().iter().enumerate() {
            let step = self.debug(id).filter(|step| step.kind == Kind::Operation)?;
            let number = self.number_in(step.set, step.get(Field::Tag)?)?;
            if LITERALS.0.contains(&number) {
                words.extend([op::CONSTU, (number - LITERALS.0.start).into()]);
                continue;
            }
            let operation =
                Operation::of_spirv(number).filter(|operation| operation.operands == step.rest().len())?;
            let operand = |&word: &u32| match (operation.dwarf, step.set.is_non_semantic()) {
                (op::CONSTS, true) => self.signed(Some(word)).map(i64::cast_unsigned),
                (op::CONSTS, false) => Some(i64::from(word.cast_signed()).cast_unsigned()),
                (_, true) => Some(self.integer(Some(word))?.0),
                (_, false) => Some(word.into()),
            };
            let operands: Vec<_> = step.rest().iter().map(operand).collect::<Option<_>>()?;
            match (operation.dwarf, &operands[..]) {
                // There is only one value, and it is on the stack from the start.
                (op::ARGUMENT, [0]) if position == 0 => {}
                (op::ARGUMENT, _) => return None,
                (dwarf, _) => words.extend([dwarf].iter().chain(&operands)),
            }
        }
        Some(Built::leaf(self.context.debug_expression(&words)?, debug.kind))
    }
}
