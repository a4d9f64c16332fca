//! Calls of functions, of built-ins, and of [`builtins::vulkan`].

use builtins::friendly::Friendly;
use builtins::vulkan::Call;
use ir::{Function, Instruction, Value};
use module::Operand::{IdRef, LiteralExtInstInteger};
use module::requirements::Requirements;
use module::spirv::{BuiltIn, Decoration, GlslStd450Op as Glsl, Op};
use module::table::Class;
use module::{Diagnostic, Id, Operand};
use passes::analysis::Callee;

use super::Shader;
use crate::vulkan::Launched;
use crate::vulkan::plan::number;
use crate::{Result, Typed};

const GLSL: &str = "GLSL.std.450";

impl<'c> Shader<'_, 'c> {
    pub(super) fn call(&mut self, call: Instruction<'c>) -> Result<Typed> {
        let Some(function) = call.callee() else { return self.body.call(call) };
        match self.body.emitter.analyses.callees.of(function) {
            Callee::Vulkan(which) => self.own_call(which, function, call),
            Callee::Friendly(Friendly::Core { form, .. }, _) => {
                Requirements::check_form(form, self.body.emitter.target)?;
                match form.row.class {
                    Class::Atomic | Class::Barrier => self.ordered(form, call),
                    _ if call
                        .operands()
                        .chain([*call])
                        .any(|value| value != function.value() && value.ty().is_pointer()) =>
                    {
                        Err(Diagnostic::unsupported(format!("Vulkan has no Op{} on pointers", form.name)))
                    }
                    _ => self.body.call(call),
                }
            }
            Callee::Ordinary if function.is_declaration() => {
                Err(Diagnostic::unsupported(format!("Vulkan cannot import {}", function.name())))
            }
            Callee::Ordinary => {
                self.resources
                    .depths
                    .entry(function)
                    .and_modify(|most| *most = self.depth.max(*most))
                    .or_insert(self.depth);
                self.body.summary.callees.push(function);
                self.body.call(call)
            }
            _ => self.body.call(call),
        }
    }

    pub(super) fn operands(&mut self, values: &[Value<'c>]) -> Result<Vec<Operand>> {
        values.iter().map(|&value| self.body.operand(value)).collect()
    }

    pub(super) fn glsl(&mut self, instruction: u32, ty: Id, operands: &[Operand]) -> Typed {
        let first = [IdRef(self.body.emitter.out.import(GLSL)), LiteralExtInstInteger(instruction)];
        let result = self.body.push(Op::ExtInst, ty, &[&first, operands].concat());
        if instruction == Glsl::Fma as u32 {
            self.body.emitter.decorate(result.id, Decoration::NoContraction, &[]);
        }
        result
    }

    fn own_call(&mut self, which: Call, declaration: Function<'c>, call: Instruction<'c>) -> Result<Typed> {
        let unknown = || Diagnostic::invalid(format!("{} does not take these operands here", which.symbol()));
        let (ty, interface) = (self.body.emitter.ty(call.ty())?, &self.resources.plan.interface);
        match which {
            Call::Argument => {
                let cell = self.passed.arguments.get(&(number(call, 0)?, number(call, 1)?));
                self.load_cell(*cell.ok_or_else(unknown)?)
            }
            Call::Input => {
                let (built_in, lane) =
                    (BuiltIn::from_u32(number(call, 0)?).ok_or_else(unknown)?, number(call, 1)?);
                match (built_in, interface.global_offset, interface.dimensions_id) {
                    (BuiltIn::GlobalOffset, Some(first), _) => {
                        self.launched(Launched { offset: first + 4 * lane, bits: 32 })
                    }
                    (BuiltIn::WorkDim, _, Some(key)) => {
                        Ok(Typed { id: self.resources.specialized(self.body.emitter, key)?, ty })
                    }
                    (BuiltIn::WorkgroupSize, ..) => {
                        let size = self.resources.work_group_size(self.body.emitter)?;
                        Ok(Typed { id: *size.get(lane as usize).ok_or_else(unknown)?, ty })
                    }
                    _ => self
                        .resources
                        .input(self.body.emitter, built_in, lane)
                        .and_then(|cell| self.load_cell(cell)),
                }
            }
            Call::LocalBytes => {
                let key = self.resources.plan.local_size_id(number(call, 0)?);
                Ok(Typed { id: self.resources.specialized(self.body.emitter, key)?, ty })
            }
            Call::PrintingBuffer => self.launched(Launched {
                offset: interface.printing.as_ref().ok_or_else(unknown)?.offset,
                bits: 64,
            }),
            Call::Element => {
                let (array, index) = (
                    self.resources.array(self.body.emitter, declaration)?,
                    self.body.value(call.operand(0))?,
                );
                Ok(Typed { id: self.cell_address(array, Some(index.id))?, ty })
            }
            Call::Glsl => {
                let (instruction, operands) = (number(call, 0)?, self.operands(&call.arguments()[1..])?);
                Ok(self.glsl(instruction, ty, &operands))
            }
            Call::Image => self.image(call)?.ok_or_else(unknown),
        }
    }
}
