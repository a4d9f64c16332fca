//! Writes functions: one variable for each result and one statement for each instruction, where C allows.
//!
//! Each block follows its dominators, so every value is declared before its uses. C lets a `goto` pass a
//! declaration, so only the phis are declared ahead.

mod calls;
mod control;
mod dispatch;
mod graph;
mod memory;
mod opaque;
mod operands;
mod outer;
mod reducible;
mod signature;
mod values;
mod work_items;

use std::fmt::{Display, Write};
use std::rc::Rc;

use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashMap;

use graph::Graph;
use opaque::handles::Handles;
use opaque::pipes;

use crate::program::{Function, Program};
use crate::syntax::declarator;
use crate::types::Ty;
use crate::{Result, inexpressible, limits, string};

/// An expression without effects, of exactly its value's C type, that any prefix operator can precede.
type Text = Rc<str>;

#[derive(Clone)]
struct Value {
    ty: Ty,
    /// It starts with `&` only if it is the address of a variable.
    text: Text,
    origin: Origin,
}

impl Value {
    fn new(ty: Ty, text: impl Into<Text>) -> Self {
        Self { ty, text: text.into(), origin: Origin::default() }
    }
}

/// What a pointer inherits from the one that it was computed from.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// The variable outside functions and the offset in it, if both are known.
    target: Option<(Id, i64)>,
}

/// What the functions of one module share.
pub struct Writer<'p> {
    pub program: &'p Program<'p>,
    /// For each pipe, the type of its packets.
    packets: FxHashMap<Id, String>,
    packet_definitions: String,
}

/// One function while it is written.
struct Body<'p, 'c> {
    program: &'p Program<'p>,
    function: &'p Function,
    packets: &'c FxHashMap<Id, String>,
    code: &'c mut String,
    depth: usize,
    values: FxHashMap<Id, Value>,
    temporaries: u32,
    graph: Graph,
    handles: Handles,
}

impl<'p> Writer<'p> {
    pub fn new(program: &'p Program<'p>) -> Result<Self> {
        let (packets, packet_definitions) = pipes::packet_types(program)?;
        Ok(Self { program, packets, packet_definitions })
    }

    /// The types that the signatures need beside the module's own.
    pub fn definitions(&self) -> &str {
        &self.packet_definitions
    }

    pub fn write(&self, id: Id, code: &mut String) -> Result<()> {
        let (program, function) = (self.program, self.program.function(id)?);
        let _ = writeln!(code, "\n{}\n{{", self.signature(id)?);
        let written = Graph::of(program, function).and_then(|graph| {
            let handles = Handles::of(program, function)?;
            let values = FxHashMap::default();
            let mut body = Body {
                program,
                function,
                packets: &self.packets,
                code,
                depth: 1,
                values,
                temporaries: 0,
                graph,
                handles,
            };
            body.receive_parameters()?;
            body.declare_used_addresses()?;
            body.write_blocks()
        });
        *code += "}\n";
        written.map_err(|fault| {
            let mut fault = program.at_definition(id, fault);
            fault.place.function = Some(name_in_messages(program, id));
            fault
        })
    }
}

/// What the user knows the function `id` as.
fn name_in_messages(program: &Program<'_>, id: Id) -> String {
    let linked = program.annotations.of(id).linkage.as_ref().map(|(name, _)| name.to_string());
    let kernel = program.entry_points.iter().find(|entry| entry.function == id);
    let names = [Some(string(program.annotations.name(id))), linked, kernel.map(|entry| entry.name.clone())];
    let name = names.into_iter().flatten().find(|name| !name.is_empty());
    name.map_or_else(|| format!("%{id}"), |name| name.escape_debug().to_string())
}

impl Body<'_, '_> {
    fn line(&mut self, statement: impl Display) {
        (0..self.depth).for_each(|_| *self.code += "    ");
        let _ = writeln!(self.code, "{statement}");
    }

    /// Starts a braced statement after `head`.
    fn open(&mut self, head: impl Display) {
        self.line(format_args!("{head} {{"));
        self.depth += 1;
    }

    fn close(&mut self, tail: &str) {
        self.depth -= 1;
        self.line(format_args!("}}{tail}"));
    }

    fn bind(&mut self, id: Id, value: Value) {
        self.values.insert(id, value);
    }

    fn declaration(&mut self, ty: &str, name: &str, value: &str) {
        self.line(format_args!(
            "{}{}{value};",
            declarator(ty, name),
            if value.is_empty() { "" } else { " = " }
        ));
    }

    /// Declares the variable for the result `id`, and returns its name. `value` may be empty.
    fn declare(&mut self, id: Id, ty: Ty, value: &str, origin: Origin) -> Result<Text> {
        let name: Text = self.program.name(id, "v").into();
        self.declaration(&self.program.types.spell(ty)?, &name, value);
        self.bind(id, Value { ty, text: name.clone(), origin });
        limits::check_output(self.code.len())?;
        Ok(name)
    }

    /// Declares the result of `instruction`.
    fn define(&mut self, instruction: Instruction<'_>, value: &str) -> Result<Text> {
        self.declare(instruction.result, self.result_type(instruction)?, value, Origin::default())
    }

    fn temporary_name(&mut self) -> String {
        self.temporaries += 1;
        self.program.names.unclaimed(format!("t{}", self.temporaries))
    }

    /// Declares a variable of the type that is spelled `ty`. `value` may be empty.
    fn temporary(&mut self, ty: impl Display, value: &str) -> String {
        let name = self.temporary_name();
        self.declaration(&ty.to_string(), &name, value);
        name
    }

    /// Starts a loop from 0 to `count`, and returns its counter.
    fn open_loop(&mut self, count: impl Display) -> String {
        let index = self.temporary_name();
        self.open(format_args!("for (size_t {index} = 0; {index} < {count}; {index}++)"));
        index
    }
}

fn mismatch(cause: impl Display) -> Diagnostic {
    Diagnostic::invalid(format!("mismatched types: {cause}"))
}

fn matched(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(mismatch(cause)) }
}

fn no_equivalent(instruction: Instruction<'_>) -> Diagnostic {
    inexpressible(format_args!("Op{}", instruction.form.name))
}
