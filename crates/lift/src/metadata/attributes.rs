//! The decorations and modes that have metadata or an attribute of their own.

use builtins::hints::float_controls::{self, Control};
use builtins::hints::spellings::{self, Row, Spelling};
use ir::{Function, Global, Slot};
use module::Id;
use module::spirv::Decoration;

use super::{Describer, Nodes};
use crate::survey::Outline;

impl<'a> Describer<'_, 'a> {
    /// Gives `global`, or the `slot` of a function, the operands `words` in this spelling.
    pub(super) fn spell(&self, global: Global<'a>, slot: Slot, spelling: Spelling, words: &[u32]) {
        let attribute = |name, value: &str| match global.as_function() {
            Some(function) => function.set_string_attribute(slot, name, value),
            None => global.set_variable_string(name, value),
        };
        let first = words.first().copied().unwrap_or(0);
        match spelling {
            Spelling::Switch(name) => global.set_metadata(name, self.context.numbers(&[1])),
            Spelling::Numbers(name, count) => {
                global.set_metadata(name, self.context.numbers(&words[..count.min(words.len())]))
            }
            Spelling::Pair(name, other) => {
                global.set_metadata(name, self.context.numbers(&[first]));
                if let Some(&second) = words.get(1).filter(|&&second| second != 0) {
                    global.set_metadata(other, self.context.numbers(&[second]));
                }
            }
            Spelling::Interface(kind, ending) => {
                let names = [kind, ending].into_iter().take(1 + usize::from(first != 0));
                global.set_metadata(
                    spellings::INTERFACE,
                    self.context.tuple(names.map(|name| self.context.metadata_string(name))),
                );
            }
            Spelling::Flag(name) => attribute(name, ""),
            Spelling::Valued(name) | Spelling::Optional(name) => attribute(name, &first.to_string()),
        }
    }

    fn spell_all(&self, id: Id, global: Global<'a>, slot: Slot, rows: &[Row]) {
        for applied in self.survey.decorations(id) {
            if let Some(row) = rows.iter().find(|row| row.0 == applied.kind) {
                self.spell(global, slot, row.1, applied.parameters);
            }
        }
    }

    pub(crate) fn describe_function(&self, outline: &Outline<'a>, function: Function<'a>) {
        let id = outline.header.result;
        self.spell_all(id, *function, Slot::Function, spellings::OF_FUNCTIONS);
        self.spell_all(id, *function, Slot::Result, spellings::OF_RESULTS);
        for (position, parameter) in (0..).zip(&outline.parameters) {
            self.spell_all(parameter.result, *function, Slot::Parameter(position), spellings::OF_PARAMETERS);
        }
        for applied in self.survey.decorations(id) {
            if let &[width, operand] = applied.parameters {
                Control::of_decoration(applied.kind, operand)
                    .inspect(|control| add_float_control(function, control, width));
            }
        }
    }

    pub(crate) fn describe_variable(&self, id: Id, variable: Global<'a>) {
        self.spell_all(id, variable, Slot::Function, spellings::OF_VARIABLES);
        if self.survey.has(id, Decoration::VectorComputeVariableINTEL) {
            self.spell_all(id, variable, Slot::Function, spellings::OF_VECTOR_COMPUTE_VARIABLES);
        }
    }
}

pub(super) fn add_float_control(function: Function<'_>, control: &Control, width: u32) {
    let before = function
        .string_attribute(Slot::Function, float_controls::ATTRIBUTE)
        .and_then(|bits| bits.parse().ok());
    let bits = before.unwrap_or(0) | control.bits(width);
    function.set_string_attribute(Slot::Function, float_controls::ATTRIBUTE, &bits.to_string());
}
