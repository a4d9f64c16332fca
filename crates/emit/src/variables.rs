//! Global and built-in variables.

use builtins::space;
use builtins::variables::Variable;
use ir::{Global, ValueKind};
use module::Operand::{IdRef, LiteralBit32};
use module::limits::MAX_VARIABLES;
use module::spirv::{Capability, Decoration, LinkageType, Op, StorageClass};
use module::{Diagnostic, Error, ErrorKind};
use passes::analysis::dependencies::{mentioned_by, post_order};
use passes::place_of_global;

use crate::{Emitter, Result, Typed, symbols};

impl<'c> Emitter<'c> {
    /// Each variable comes after those that its initializer mentions.
    pub(crate) fn variables(&mut self) -> Result<(), Error> {
        let mut variables = self.module.variables();
        variables.retain(|variable| !variable.is_declaration() || variable.is_referenced());
        if variables.len() > MAX_VARIABLES {
            return Err(Diagnostic::error(
                ErrorKind::Limit,
                format!("the module is past SPIR-V's limit of {MAX_VARIABLES} global variables"),
            )
            .into());
        }
        for variable in post_order(&variables, mentioned_by) {
            self.note_origin(*variable, 0);
            self.variable(variable).map_err(|fault| fault.at(place_of_global(variable)))?;
        }
        Ok(())
    }

    fn variable(&mut self, variable: Global<'c>) -> Result<()> {
        let (space, contents) = (variable.ty().space(), self.ty(variable.value_type())?);
        let ty = self.pointer_type(space, contents);
        let mut operands = vec![self.storage_class(space).into()];
        operands.extend(self.is_untyped.then_some(IdRef(contents)));
        match variable.initializer() {
            Some(value) if value.kind() != ValueKind::Undefined => {
                operands.push(IdRef(self.constituent(value)?))
            }
            // OpenCL wants every constant variable that is defined to have an initializer.
            Some(value) if space == space::CONSTANT => {
                operands.push(IdRef(self.constituent(value.ty().zero())?))
            }
            _ => {}
        }
        let op = if self.is_untyped { Op::UntypedVariableKHR } else { Op::Variable };
        let id = self.out.define(op, Some(ty), &operands);
        self.constants.insert(*variable, Typed { id, ty });
        self.name(id, &variable.name());
        if variable.is_read_only() {
            self.decorate(id, Decoration::Constant, &[]);
        }
        let alignment = variable.alignment().unwrap_or(self.layout.alignment(variable.value_type()));
        self.decorate(id, Decoration::Alignment, &[LiteralBit32(alignment)]);
        self.link(id, variable);
        self.variable_hints(id, variable);
        Ok(())
    }

    /// The Input variable, with the type of its contents.
    pub(crate) fn builtin_variable(&mut self, variable: &Variable) -> Result<Typed> {
        if let Some(&known) = self.builtin_variables.get(&variable.number) {
            return Ok(known);
        }
        let lane = self.module.context().int(variable.shape.lane_bits(self.target.pointer_bits));
        let contents = self.ty(lane.vector_or_scalar(variable.shape.lanes()))?;
        let pointer = self.out.intern(Op::TypePointer, None, &[StorageClass::Input.into(), IdRef(contents)]);
        let (id, name) = (
            self.out.define(Op::Variable, Some(pointer), &[StorageClass::Input.into()]),
            variable.friendly_name(),
        );
        self.name(id, &name);
        self.decorate(id, Decoration::BuiltIn, &[LiteralBit32(variable.number)]);
        self.decorate(id, Decoration::Constant, &[]);
        if self.target.can(Capability::Linkage) {
            self.decorate(
                id,
                Decoration::LinkageAttributes,
                &[symbols::literal(&name), LinkageType::Import.into()],
            );
        }
        self.builtin_variables.insert(variable.number, Typed { id, ty: contents });
        Ok(Typed { id, ty: contents })
    }
}
