//! Kernels. Each declares the work-group variables, unpacks its arguments and calls the entry point's function.

use std::fmt::Write;

use module::Id;

use crate::constants::Data;
use crate::dialect::SUB_GROUPS;
use crate::function::Writer;
use crate::names::undefine;
use crate::program::{EntryPoint, Parameter, Program};
use crate::syntax::declarator;
use crate::types::{Num, Space, Token, Twin, Ty};
use crate::{Result, ensure, inexpressible};

const SUB_GROUP_SIZE: &str = "cl_intel_required_subgroup_size";

pub fn write(writer: &Writer<'_>, entry: &EntryPoint, code: &mut String) -> Result<()> {
    let program = writer.program;
    let function = program.function(entry.function)?;
    ensure(function.result == Ty::Void, "a kernel must return void")?;
    let unpack = |parameter: &Parameter| {
        argument(writer, parameter).map_err(|fault| program.at_definition(parameter.id, fault))
    };
    let (parameters, mut arguments): (Vec<_>, Vec<_>) =
        function.parameters.iter().map(unpack).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    let (name, attributes) = (&entry.name, attributes(program, entry));
    let _ = writeln!(code, "\n{}{attributes}kernel void {name}({parameters})\n{{", undefine(name));
    let mut starts = String::new();
    for &id in &function.passed {
        declare_variable(program, id, code, &mut starts).map_err(|fault| program.at_definition(id, fault))?;
        arguments.push(address_of(program, id)?);
    }
    if !starts.is_empty() {
        *code += "    if (get_local_id(0) == 0 && get_local_id(1) == 0 && get_local_id(2) == 0) {\n";
        let _ = writeln!(code, "{starts}    }}\n    barrier(CLK_LOCAL_MEM_FENCE);");
    }
    let _ = writeln!(code, "    {}({});\n}}", function.name, arguments.join(", "));
    Ok(())
}

/// Intel's CPU driver misses accesses to a local variable whose address was an integer or a generic pointer. It makes
/// no such assumption about an address that it reads from volatile memory.
fn address_of(program: &Program<'_>, id: Id) -> Result<String> {
    let (types, variable) = (&program.types, &program.variables[&id]);
    Ok(match variable.space == Space::Local && types.disguises_local_addresses() {
        true => {
            format!("({}volatile){{&{}}}", types.spell_pointer(Space::Local, variable.ty)?, variable.name)
        }
        false => format!("&{}", variable.name),
    })
}

/// `starts` gets the assignments that stand for the initializers which work-group variables cannot have.
fn declare_variable(program: &Program<'_>, id: Id, code: &mut String, starts: &mut String) -> Result<()> {
    let variable = &program.variables[&id];
    let (name, ty) = (&variable.name, variable.ty);
    *code += "    ";
    *code += &program.object_declaration(id, ty, variable.space, name)?;
    if let Some(built_in) = variable.built_in {
        let _ = write!(code, " = {}", program.built_in_value(built_in, ty)?);
    } else if id == program.abort_flag() {
        *code += " = 0";
    } else if let Some(initializer) = variable.initializer.filter(|_| program.has_defined_start(variable)) {
        let constant = program.constants.expect(initializer)?;
        let value = match (&constant.data, ty) {
            (Data::Parts(_), Ty::Aggregate(_)) => {
                format!("({}){}", program.types.spell(ty)?, program.initializer(constant, ty)?)
            }
            _ => program.literal(constant, ty)?,
        };
        let _ = match variable.space {
            Space::Local => writeln!(starts, "        {name} = {value};"),
            _ => write!(code, " = {value}"),
        };
    }
    *code += ";\n";
    Ok(())
}

/// The kernel's parameter, in a form that OpenCL C allows there, and what to pass on.
fn argument(writer: &Writer<'_>, parameter: &Parameter) -> Result<(String, String)> {
    let program = writer.program;
    let (types, name) = (&program.types, program.name(parameter.id, "v"));
    let ty = parameter.by_value.unwrap_or(parameter.ty);
    let allowed = match ty {
        Ty::Pointer(pointer) => match (pointer.space, types.pointee(pointer)) {
            (Space::Private, _) => {
                return Err(inexpressible("a kernel parameter that points to private memory"));
            }
            // The host can only have given a buffer.
            (Space::Generic, _) => types.pointer_to(Space::Global, Ty::Void),
            (space, Ty::Pointer(_) | Ty::Token(_)) => types.pointer_to(space, Ty::Void),
            _ => ty,
        },
        Ty::Number(Num::BOOL) => Num::UCHAR.into(),
        Ty::Aggregate(_) => types.twin(ty, Twin::Argument)?,
        Ty::Token(token) if token != Token::Queue => {
            return Err(inexpressible(format_args!("a kernel parameter of type {}", token.name())));
        }
        _ => ty,
    };
    Ok(match ty {
        _ if allowed == ty => (writer.parameter(parameter)?, name),
        Ty::Aggregate(_) => (
            declarator(&types.spell(allowed)?, &name),
            format!("*({})&{name}", types.spell_pointer(Space::Private, ty)?),
        ),
        _ => (declarator(&types.spell(allowed)?, &name), format!("({}){name}", types.spell(ty)?)),
    })
}

fn attributes(program: &Program<'_>, entry: &EntryPoint) -> String {
    let (modes, mut text) = (&entry.modes, String::new());
    for (attribute, sizes) in
        [("reqd_work_group_size", modes.local_size), ("work_group_size_hint", modes.local_size_hint)]
    {
        if let Some([x, y, z]) = sizes {
            let _ = writeln!(text, "__attribute__(({attribute}({x}, {y}, {z})))");
        }
    }
    // A hint is no reason to need an extension.
    if let Some(ty) = modes.vector_hint.filter(|ty| program.types.is_enabled(*ty)) {
        let _ = writeln!(text, "__attribute__((vec_type_hint({ty})))");
    }
    if let Some(size) = modes.sub_group_size {
        let _ = writeln!(text, "#ifdef {SUB_GROUP_SIZE}\n__attribute__((intel_reqd_sub_group_size({size})))");
        // Otherwise no result can depend on the size.
        if program.dialect.uses(SUB_GROUPS) {
            let _ = writeln!(text, "#else\n#error \"a sub-group size of {size} needs {SUB_GROUP_SIZE}\"");
        }
        text += "#endif\n";
    }
    text
}
