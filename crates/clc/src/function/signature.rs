//! Signatures, and the values that parameters start as.

use module::Id;
use module::spirv::FunctionControl;

use super::{Body, Value, Writer};
use crate::Result;
use crate::program::{Linkage, Parameter, Program};
use crate::syntax::declarator;
use crate::types::{Kind, Space, Ty, access_keyword};

/// A narrow integer is passed as signed where the module asks for that, since a linked function can tell.
pub(super) fn passed_as(program: &Program<'_>, id: Id, ty: Ty) -> Ty {
    let is_narrow = ty.number().filter(|ty| ty.kind == Kind::Integer && ty.bits < 32 && !ty.is_vector());
    is_narrow.filter(|_| program.annotations.of(id).is_sign_extended).map_or(ty, |ty| ty.signed().into())
}

impl Writer<'_> {
    pub fn signature(&self, id: Id) -> Result<String> {
        let (program, function) = (self.program, self.program.function(id)?);
        let own = function.parameters.iter().map(|parameter| {
            self.parameter(parameter).map_err(|fault| program.at_definition(parameter.id, fault))
        });
        let passed = function.passed.iter().map(|id| {
            let variable = &program.variables[id];
            Ok(declarator(&program.types.spell_pointer(variable.space, variable.ty)?, &variable.name))
        });
        let parameters = own.chain(passed).collect::<Result<Vec<_>>>()?.join(", ");
        let result = match function.result {
            Ty::Void => "void".into(),
            ty => program.types.spell(passed_as(program, id, ty))?,
        };
        let attribute = match function.control {
            _ if function.linkage == Linkage::Import => "",
            // PoCL crashes if a kernel's local variable reaches a function that it may not inline.
            control if control.contains(FunctionControl::DONT_INLINE) && function.passed.is_empty() => {
                "__attribute__((noinline)) "
            }
            control if control.contains(FunctionControl::INLINE) => "__attribute__((always_inline)) ",
            _ => "",
        };
        let parameters = if parameters.is_empty() { "void" } else { &parameters };
        Ok(format!(
            "{}{attribute}{}({parameters})",
            function.linkage.keyword(),
            declarator(&result, &function.name)
        ))
    }

    pub fn parameter(&self, parameter: &Parameter) -> Result<String> {
        let (program, id) = (self.program, parameter.id);
        let ty = match parameter.by_value.unwrap_or(parameter.ty) {
            Ty::Image(image) => image.spell(&program.dialect)?,
            Ty::Sampler => "sampler_t".into(),
            Ty::Pipe(access) => {
                program.dialect.need_2_0("pipes")?;
                format!(
                    "{} pipe {}",
                    access_keyword(access),
                    self.packets.get(&id).map_or("uchar", String::as_str)
                )
            }
            ty @ Ty::Pointer(_) if program.annotations.of(id).is_restrict && parameter.by_value.is_none() => {
                program.types.spell(ty)? + "restrict"
            }
            ty => program.types.spell(passed_as(program, id, ty))?,
        };
        Ok(declarator(&ty, &program.name(id, "v")))
    }
}

impl Body<'_, '_> {
    pub(super) fn receive_parameters(&mut self) -> Result<()> {
        let program = self.program;
        for &Parameter { id, ty, by_value } in &self.function.parameters {
            let mut name = program.name(id, "v");
            let text = match (by_value, ty) {
                _ if ty.is_handle() => continue,
                (Some(held), Ty::Pointer(pointer)) => {
                    if program.object_alignment(id)? > Some(program.types.layout(held)?.alignment) {
                        let copy = self.temporary_name();
                        let declaration = program.object_declaration(id, held, Space::Private, &copy)?;
                        self.line(format_args!("{declaration} = {name};"));
                        name = copy;
                    }
                    let address = format!("&{name}");
                    match pointer.space {
                        Space::Private => address,
                        _ => self.cast_space(&address, Space::Private, pointer)?,
                    }
                }
                _ if passed_as(program, id, ty) != ty => format!("({}){name}", program.types.spell(ty)?),
                _ => name,
            };
            self.bind(id, Value::new(ty, text));
        }
        for (id, selector) in self.handles.selector_constants() {
            self.bind(id, selector);
        }
        Ok(())
    }
}
