//! Built-in variables as calls.
//!
//! A load of a whole variable is postponed, so that taking one lane from it costs one call. A function that
//! does anything else with the address gets a private copy, which the optimizer takes apart.

use builtins::variables::{self, Shape, Variable};
use ir::{Opcode, Type, Value};
use module::grammar::{Enumerant, OperandKind};
use module::spirv::{BuiltIn, Decoration};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashSet;

use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::lifter::library::Effect;
use crate::types::Sign;
use options::BuiltinFormat;

/// Each built-in variable whose address a function uses, with the address of its copy.
#[derive(Default)]
pub(crate) struct BuiltInCopies<'a>(Vec<(Instruction<'a>, Value<'a>)>);

impl<'a> Lifter<'a> {
    /// Such as `__spirv_BuiltInGlobalSize`, whatever the linkage name is.
    pub(super) fn built_in_name(&self, id: Id) -> Option<String> {
        let enumerant = Enumerant::find(OperandKind::BuiltIn, self.survey.literal(id, Decoration::BuiltIn)?)?;
        Some(format!("{}{}", variables::PREFIX, enumerant.name()))
    }

    pub(crate) fn is_read_by_call(&self, id: Id) -> bool {
        self.settings.builtin_format == BuiltinFormat::Function
            && self.survey.has(id, Decoration::BuiltIn)
            && super::variables::is_variable(self.survey.definition(id))
    }

    pub(crate) fn built_in_type(&self, id: Id) -> Result<Type<'a>> {
        let ty = self.types.get(self.types.contents(self.survey.definition(id))?)?;
        require(ty.is_int() || ty.is_float(), &[ty]).map(|()| ty)
    }

    fn known_variable(&self, id: Id) -> Option<&'static Variable> {
        Variable::of(BuiltIn::from_u32(self.survey.literal(id, Decoration::BuiltIn)?)?)
    }

    /// Whether the variable's function takes the index of a lane.
    pub(crate) fn is_read_by_lane(&self, id: Id) -> Result<bool> {
        let is_mask = self.known_variable(id).is_some_and(|variable| variable.shape == Shape::Mask);
        Ok(self.built_in_type(id)?.is_vector() && !is_mask)
    }

    /// The whole value of the variable `id`.
    pub(crate) fn read_built_in(&mut self, id: Id) -> Result<Value<'a>> {
        if !self.is_read_by_lane(id)? {
            return self.call_built_in(id, None);
        }
        let ty = self.built_in_type(id)?;
        self.survey.budget.spend(ty.lanes().into())?;
        let lanes = (0..ty.lanes()).map(|lane| self.call_built_in(id, Some(self.build.i32(lane))));
        let lanes = lanes.collect::<Result<Vec<_>>>()?;
        self.build.compose(ty, &lanes)
    }

    /// One lane of the variable `id`, or all of one that has no function for single lanes.
    pub(crate) fn call_built_in(&mut self, id: Id, lane: Option<Value<'a>>) -> Result<Value<'a>> {
        let whole = self.built_in_type(id)?;
        let ty = if lane.is_some() { whole.scalar() } else { whole };
        let lane = lane.map(|lane| self.build.resize(lane, self.context.int(32), false)).transpose()?;
        let known = self.known_variable(id).filter(|_| self.settings.targets_opencl());
        let sign = if known.is_some() { Sign::Unsigned } else { Sign::Signed };
        let arguments =
            lane.map(|lane| self.number_argument(lane, sign)).into_iter().collect::<Result<_>>()?;
        let Some(variable) = known else {
            return self.call_mangled(
                &self.built_in_name(id).unwrap_or_default(),
                ty,
                arguments,
                Effect::None,
            );
        };
        require(whole.is_int() && whole.lanes() == variable.shape.lanes(), &[whole])?;
        let returned = ty.with_int(variable.shape.lane_bits(self.output.layout().pointer_bits(0)));
        let value = self.call_mangled(variable.opencl, returned, arguments, Effect::None)?;
        self.build.resize(value, ty, false)
    }

    pub(super) fn copy_built_in(&mut self, variable: Instruction<'a>) -> Result<Value<'a>> {
        if !self.is_read_by_call(variable.result) {
            return Err(Diagnostic::unsupported("a constant sampler variable can only be loaded"));
        }
        let value = self.read_built_in(variable.result)?;
        let copy = self.build.spill(value)?;
        self.body.built_in_copies.0.push((variable, copy));
        Ok(copy)
    }

    /// A copy ends with its function, so only a kernel's may be handed on.
    pub(crate) fn check_built_in_copies(&self) -> Result<()> {
        let is_kernel = self.body.function.is_some_and(|function| function.is_kernel());
        let mut seen = FxHashSet::default();
        match self
            .body
            .built_in_copies
            .0
            .iter()
            .find(|(_, copy)| !is_kernel && may_outlive_function(*copy, &mut seen))
        {
            None => Ok(()),
            Some(&(variable, _)) => {
                let fault =
                    Diagnostic::unsupported("the address of a built-in variable may leave the function")
                        .with_help("pass --spirv-builtin-format=global");
                Err(self.locate(fault, variable))
            }
        }
    }
}

/// `seen` are the addresses that have been followed already.
fn may_outlive_function<'a>(variable: Value<'a>, seen: &mut FxHashSet<Value<'a>>) -> bool {
    let mut pending = vec![variable];
    while let Some(address) = pending.pop() {
        for user in address.users() {
            match user.operation() {
                Some(Opcode::Ret) => return true,
                Some(Opcode::Store) if user.operand(0) == address => return true,
                Some(Opcode::Load | Opcode::Store | Opcode::ICmp) => {}
                Some(Opcode::Call) if !user.ty().is_pointer() => {}
                _ => pending.extend(seen.insert(user).then_some(user)),
            }
        }
    }
    false
}
