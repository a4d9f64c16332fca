//! The debug instructions inside functions: scopes, lines, and where variables are.

use ir::debug::{Fields, Kind as Class, Node, Record};
use ir::{Builder, Function};
use module::Instruction;
use module::debug::{Field, Kind};
use module::spirv::Op;

use super::operands::{Debug, string_node};
use super::{Built, DebugInfo, Reader};
use crate::values::Values;

#[derive(Clone, Copy)]
struct Position<'a> {
    file: Option<Node<'a>>,
    line: u32,
    column: u32,
}

/// What is in force in the function being lifted.
#[derive(Default)]
pub(super) struct Cursor<'a> {
    /// Whether the builder has yet to learn of something.
    is_ahead: bool,
    is_bound: bool,
    subprogram: Option<Built<'a>>,
    /// Without any DebugScope, a line is in the function itself.
    has_scopes: bool,
    /// The scope, and where it was inlined.
    scope: Option<(Built<'a>, Option<Node<'a>>)>,
    core_line: Option<Position<'a>>,
    /// DebugLine outranks OpLine.
    debug_line: Option<Position<'a>>,
    /// They wait for the phis to end.
    records: Vec<Record<'a>>,
}

impl<'a> Cursor<'a> {
    /// The scope that the current location is in.
    fn current_scope(&self) -> Option<(Built<'a>, Option<Node<'a>>)> {
        let has_line = self.debug_line.or(self.core_line).is_some();
        self.scope
            .or(self.subprogram.filter(|_| has_line && !self.has_scopes).map(|function| (function, None)))
    }
}

impl<'a> Reader<'a> {
    fn location(&self, cursor: &Cursor<'a>) -> Option<Node<'a>> {
        let (scope, value) = cursor.current_scope()?;
        let Position { file, line, column } =
            cursor.debug_line.or(cursor.core_line).unwrap_or(Position { file: None, line: 0, column: 0 });
        let mut scope = Some(scope.node);
        if file.is_some() && file != scope?.fields().file {
            scope =
                self.context.debug_node(&Fields { kind: Class::BlockFile, scope, file, ..Fields::default() });
        }
        self.context.debug_node(&Fields {
            kind: Class::Location,
            scope,
            line,
            column,
            value,
            ..Fields::default()
        })
    }

    /// Gives `function` the subprogram, unless either has a partner already.
    fn bind(&mut self, cursor: &mut Cursor<'a>, function: Function<'a>, subprogram: Option<Built<'a>>) {
        let Some(subprogram) = subprogram.filter(|built| built.kind == Kind::Function) else { return };
        if cursor.subprogram.is_none() && self.taken.insert(subprogram.node) {
            function.attach_debug_node(subprogram.node);
            cursor.subprogram = Some(subprogram);
        }
    }

    /// In a module that describes no function, one is made up for the lines to be in.
    fn set_line(
        &mut self,
        cursor: &mut Cursor<'a>,
        function: Function<'a>,
        position: Position<'a>,
    ) -> Option<Position<'a>> {
        if cursor.subprogram.is_none() && !self.found.has_functions && position.file.is_some() {
            let (name, Position { file, line, .. }) = (string_node(self.context, &function.name()), position);
            let made = self.define_subprogram(Fields {
                name,
                scope: file,
                file,
                line,
                number: line,
                ..Fields::default()
            });
            self.bind(cursor, function, made);
        }
        Some(position)
    }

    /// A scope counts only if it is in this function, or was inlined into it.
    fn set_scope(&mut self, cursor: &mut Cursor<'a>, function: Function<'a>, debug: Debug<'a>) {
        let scope = self.build(debug.get(Field::Parent)).filter(|scope| scope.is_local_scope());
        let site = self.build(debug.get(Field::InlinedAt)).filter(|site| site.kind == Kind::InlinedAt);
        let home = site.or(scope).and_then(|outermost| outermost.subprogram);
        self.bind(cursor, function, scope.filter(|_| site.is_none()));
        let is_here = home.is_some() && home == cursor.subprogram.map(|own| own.node);
        cursor.scope = scope.filter(|_| is_here).map(|scope| (scope, site.map(|site| site.node)));
        cursor.has_scopes = true;
    }

    fn record(
        &mut self,
        cursor: &Cursor<'a>,
        debug: Debug<'a>,
        operand: Option<ir::Value<'a>>,
    ) -> Option<Record<'a>> {
        let variable =
            self.build(debug.get(Field::Variable)).filter(|variable| variable.kind == Kind::LocalVariable)?;
        let location =
            if cursor.current_scope().is_some_and(|(scope, _)| scope.subprogram == variable.subprogram) {
                self.location(cursor)?
            } else {
                cursor.subprogram.filter(|own| own.subprogram == variable.subprogram)?;
                self.context.debug_node(&Fields { kind: Class::Location, ..variable.node.fields() })?
            };
        // With indexes it is about a part that LLVM would need the offset of, so the variable becomes unknown.
        let expression = self
            .build(debug.get(Field::Expression))
            .filter(|built| built.kind == Kind::Expression && debug.rest().is_empty());
        Some(Record {
            variable: variable.node,
            expression: expression.map(|built| built.node).or_else(|| self.context.debug_expression(&[]))?,
            location,
            operand: operand.filter(|_| expression.is_some()),
            is_address: debug.kind == Kind::Declare,
        })
    }
}

impl<'a> DebugInfo<'a> {
    /// Takes note of OpLine, OpNoLine, or an instruction of a non-semantic set.
    pub(crate) fn follow(&mut self, instruction: Instruction<'a>, values: &Values<'a>) {
        let Some((function, id)) = self.function else { return };
        if instruction.opcode() == Op::Line {
            self.start_reader();
        }
        let (Some(reader), cursor) = (self.reader.as_deref_mut(), &mut self.cursor) else { return };
        if !std::mem::replace(&mut cursor.is_bound, true) {
            let subprogram = reader.build(reader.found.functions.get(&id).copied());
            reader.bind(cursor, function, subprogram);
        }
        cursor.is_ahead = true;
        let debug = match (instruction.op(), instruction.operands) {
            (Some(Op::Line), &[path, line, column]) => {
                let file = reader.file_named(path);
                return cursor.core_line = reader.set_line(cursor, function, Position { file, line, column });
            }
            (Some(Op::NoLine), _) => return cursor.core_line = None,
            _ => reader.decode(instruction),
        };
        let Some(debug) = debug else { return };
        match debug.kind {
            Kind::Scope => reader.set_scope(cursor, function, debug),
            Kind::NoScope => (cursor.scope, cursor.has_scopes) = (None, true),
            Kind::Line => {
                // llvm-spirv names the path here, and not the DebugSource.
                let source = debug.get(Field::Source);
                let path = source.and_then(|source| reader.debug(source)?.get(Field::Name)).or(source);
                let (line, column) = (reader.number(debug, Field::Line), reader.number(debug, Field::Column));
                let file = path.and_then(|path| reader.file_named(path));
                cursor.debug_line = reader.set_line(cursor, function, Position { file, line, column });
            }
            Kind::NoLine => cursor.debug_line = None,
            Kind::Declare | Kind::Value => {
                let operand = debug.get(Field::Value).and_then(|id| values.get(id));
                let record = reader.record(cursor, debug, operand.filter(|operand| operand.ty().is_sized()));
                cursor.records.extend(record);
            }
            _ => {}
        }
    }

    /// Gives the function its subprogram even if nothing in it has a line.
    pub(crate) fn begin_function(
        &mut self,
        header: Instruction<'a>,
        function: Function<'a>,
        values: &Values<'a>,
    ) {
        (self.function, self.cursor) = (Some((function, header.result)), Cursor::default());
        if self.reader.is_some() {
            self.follow(header, values);
        }
    }

    pub(crate) fn end_block(&mut self) {
        let cursor = &mut self.cursor;
        (cursor.scope, cursor.core_line, cursor.debug_line) = (None, None, None);
        cursor.is_ahead = cursor.is_bound;
        cursor.records.clear();
    }

    /// Has `builder` catch up with the cursor, before it builds `op`.
    #[inline]
    pub(crate) fn before(&mut self, op: Op, builder: &Builder<'a>) {
        if self.cursor.is_ahead {
            self.catch_up(op, builder);
        }
    }

    #[cold]
    fn catch_up(&mut self, op: Op, builder: &Builder<'a>) {
        let (Some(reader), cursor) = (self.reader.as_deref(), &mut self.cursor) else { return };
        builder.set_location(reader.location(cursor));
        cursor.is_ahead = op == Op::Phi;
        if op != Op::Phi {
            cursor.records.drain(..).for_each(|record| builder.block().append_debug_record(&record));
        }
    }
}
