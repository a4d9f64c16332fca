//! Source locations of instructions, and the values of the source's variables.

use ir::debug::{Node, Record};
use ir::{Block, Function, Instruction, Opcode, TypeKind, Value, ValueKind};
use module::Id;
use module::Operand::{IdRef, LiteralBit32};
use module::debug::dwarf::op;
use module::debug::{Field, Kind};
use module::spirv::Op;
use rustc_hash::FxHashMap;

use super::Body;
use crate::Emitter;

/// The debug info of a function that has some.
pub(super) struct Marks<'c> {
    function: Function<'c>,
    id: Id,
    subprogram: Node<'c>,
    is_defined: bool,
    /// By the instruction that they precede.
    records: FxHashMap<Instruction<'c>, Vec<Record<'c>>>,
    /// What is in force. It ends with the block.
    location: Option<Node<'c>>,
    scope: Option<(Id, Option<Id>)>,
    line: Option<(Id, u32, u32)>,
}

impl<'c> Marks<'c> {
    pub(super) fn of(emitter: &mut Emitter<'c>, blocks: &[Block<'c>]) -> Option<Self> {
        let function = blocks.first()?.function();
        let (subprogram, id) = (function.debug_node()?, emitter.functions[&function].id);
        let mut writer = emitter.debug()?;
        writer.enter_function(subprogram);
        let mut records: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (next, record) in if writer.has_scopes { function.debug_records() } else { Vec::new() } {
            records.entry(next).or_default().push(record);
        }
        Some(Self {
            function,
            id,
            subprogram,
            is_defined: false,
            records,
            location: None,
            scope: None,
            line: None,
        })
    }

    pub(super) fn begin_block(&mut self) {
        (self.location, self.scope, self.line) = (None, None, None);
    }
}

/// The operations of an expression, and the one at its end that picks a part of the variable.
fn split_fragment(expression: Node<'_>) -> (&[u64], &[u64]) {
    let words = expression.words();
    words.split_at(words.len().saturating_sub(if expression.fields().is_marked { 3 } else { 0 }))
}

impl<'c> Body<'_, 'c> {
    /// Writes what debug info has to say before `instruction`.
    pub(super) fn describe(&mut self, instruction: Instruction<'c>) {
        let (Some(marks), Some(mut writer)) = (&mut self.marks, self.emitter.debug()) else { return };
        // A non-semantic instruction may not come before variables or phis.
        match instruction.opcode() {
            Opcode::Alloca => return,
            Opcode::Phi if writer.set.is_non_semantic() => return,
            _ => {}
        }
        let records = marks.records.remove(&instruction).unwrap_or_default();
        if !std::mem::replace(&mut marks.is_defined, true) {
            writer.define_function(self.code, marks.function, marks.subprogram, marks.id);
        }
        records.iter().for_each(|record| _ = self.record(record));
        self.locate(instruction.debug_node(), instruction.opcode() == Opcode::Call);
    }

    /// A reader makes invalid IR of a call that has no scope, so with `needs_scope` it gets the function's.
    fn locate(&mut self, location: Option<Node<'c>>, needs_scope: bool) {
        let (Some(marks), Some(mut writer)) = (&mut self.marks, self.emitter.debug()) else { return };
        if location == marks.location && (marks.scope.is_some() || !needs_scope) {
            return;
        }
        marks.location = location;
        let fields = location.map(Node::fields).unwrap_or_default();
        if writer.has_scopes {
            let mut id = |node: Node<'c>| Some(writer.entry(node)?.id);
            let own = match fields.value {
                Some(site) => fields.scope.and_then(&mut id).zip(id(site).map(Some)),
                None => fields.scope.and_then(&mut id).map(|scope| (scope, None)),
            };
            let scope = own.or_else(|| Some((id(Some(marks.subprogram).filter(|_| needs_scope)?)?, None)));
            match scope {
                _ if std::mem::replace(&mut marks.scope, scope) == scope => {}
                Some((scope, None)) => writer.append(self.code, Kind::Scope, &[(Field::Parent, scope)]),
                Some((scope, Some(site))) => {
                    writer.append(self.code, Kind::Scope, &[(Field::Parent, scope), (Field::InlinedAt, site)])
                }
                None => writer.append(self.code, Kind::NoScope, &[]),
            }
        }
        let is_non_semantic = writer.set.is_non_semantic();
        let line = fields.scope.filter(|_| fields.line != 0).map(|scope| {
            let file = scope.fields().file;
            (
                if is_non_semantic { writer.source(file) } else { writer.path(file) },
                fields.line,
                fields.column,
            )
        });
        match line {
            _ if std::mem::replace(&mut marks.line, line) == line => {}
            Some((source, line, column)) if is_non_semantic => {
                let range = [
                    (Field::Line, line),
                    (Field::LastLine, line),
                    (Field::Column, column),
                    (Field::LastColumn, column),
                ];
                writer.append(self.code, Kind::Line, &[&[(Field::Source, source)], &range[..]].concat());
            }
            Some((path, line, column)) => {
                self.code.push(Op::Line, &[], &[IdRef(path), LiteralBit32(line), LiteralBit32(column)])
            }
            None if is_non_semantic => writer.append(self.code, Kind::NoLine, &[]),
            None => self.code.push(Op::NoLine, &[], &[]),
        }
    }

    fn record(&mut self, record: &Record<'c>) -> Option<()> {
        let operand = record.operand.and_then(|operand| self.described_value(operand));
        // DebugDeclare does not take an OpUntypedVariableKHR.
        let is_declarable = |address: Value<'c>| {
            is_variable(address) && (!self.emitter.is_untyped || address.kind() == ValueKind::Argument)
        };
        let is_declaration = record.is_address && record.operand.is_some_and(is_declarable);
        let mut writer = self.emitter.debug()?;
        let variable = writer.entry(record.variable)?.id;
        let (steps, fragment) = split_fragment(record.expression);
        let expression = match operand {
            None => None,
            // DebugDeclare takes only a variable or a parameter. Any other address is a value to read through.
            Some(_) if record.is_address && !is_declaration && !steps.ends_with(&[op::XDEREF]) => {
                writer.expression_of(&[steps, &[op::DEREF], fragment].concat())
            }
            Some(_) => writer.expression(record.expression),
        };
        let (kind, operand, expression) = match operand.zip(expression) {
            Some((operand, expression)) => {
                (if is_declaration { Kind::Declare } else { Kind::Value }, operand, expression)
            }
            None if record.is_address => return None,
            // The variable must not seem to keep its last value.
            None => (
                Kind::Value,
                writer.undefined(),
                writer.expression_of(fragment).or_else(|| writer.expression_of(&[]))?,
            ),
        };
        self.locate(Some(record.location), false);
        self.marks.as_ref()?.scope?;
        let operands =
            [(Field::Variable, variable), (Field::Value, operand), (Field::Expression, expression)];
        self.emitter.debug()?.append(self.code, kind, &operands);
        Some(())
    }

    /// The id of a value, if mentioning it changes neither the code nor what the module needs.
    fn described_value(&mut self, value: Value<'c>) -> Option<Id> {
        let ty = value.ty();
        if !value.is_constant() {
            // A sampled image may not be mentioned outside its block.
            let is_bound = ty.kind() == TypeKind::TargetExtension && ty.name().contains("SampledImage");
            return self.values.get(&value).filter(|_| !is_bound).map(|typed| typed.id);
        }
        let is_plain_vector = ty.is_vector()
            && (2..=4).contains(&ty.lanes())
            && (ty.element().kind() == TypeKind::Float || ty.element().is_int() && ty.bits() == 32)
            && matches!(value.kind(), ValueKind::Data | ValueKind::Null | ValueKind::Number);
        if is_plain_vector || value.kind() == ValueKind::Number && ty.is_bool() && !ty.is_vector() {
            return Some(self.emitter.constant(value).ok()?.id);
        }
        self.emitter.debug()?.scalar(value)
    }
}

/// Whether `address` is written as a parameter or a variable of the function.
fn is_variable(address: Value<'_>) -> bool {
    let is_fixed = |alloca: Instruction<'_>| {
        alloca.opcode() == Opcode::Alloca
            && alloca.operand(0).as_uint() == Some(1)
            && alloca.block() == alloca.function().entry()
    };
    address.kind() == ValueKind::Argument || address.as_instruction().is_some_and(is_fixed)
}
