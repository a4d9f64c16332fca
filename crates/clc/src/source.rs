//! Puts the parts of the output in order.

use rustc_hash::FxHashSet;

use crate::names::undefine;
use crate::program::{Linkage, Program};
use crate::{Result, Translation, function, kernel, limits};

pub fn write(program: &Program<'_>) -> Result<Translation> {
    let writer = function::Writer::new(program)?;
    let blocks: FxHashSet<_> = program.order.iter().flat_map(|id| &program.functions[id].blocks).collect();
    let (mut prototypes, mut code) = (String::new(), String::new());
    for id in &program.order {
        let at = |fault| program.at_definition(*id, fault);
        // Callees come first, but a kernel may enqueue itself.
        if blocks.contains(id) || program.functions[id].body.is_none() {
            prototypes += &(writer.signature(*id).map_err(at)? + ";\n");
        }
        if program.functions[id].body.is_some() {
            writer.write(*id, &mut code).map_err(at)?;
        }
    }
    // Coming last, a kernel can take the name of a built-in that the functions call.
    for entry in &program.entry_points {
        let written =
            kernel::write(&writer, entry, &mut code).and_then(|()| limits::check_output(code.len()));
        written.map_err(|fault| program.at_definition(entry.function, fault))?;
    }
    let objects = program.object_definitions()?;
    let types = program.types.definitions()? + writer.definitions();

    let mut preamble = program.dialect.preamble();
    if program.forbids_contraction {
        preamble += "#pragma OPENCL FP_CONTRACT OFF\n";
    }
    let functions = program.functions.values().map(|function| (&function.name, function.linkage));
    let variables = program.variables.values().map(|variable| (&variable.name, variable.linkage));
    let linked = functions.chain(variables).filter(|&(_, linkage)| linkage != Linkage::Internal);
    let mut undefined: Vec<String> = linked.map(|(name, _)| undefine(name)).collect();
    undefined.sort_unstable();
    let parts = [preamble + &undefined.concat(), types, objects, prototypes];
    let parts = parts.iter().filter(|part| !part.is_empty()).map(|part| part.trim_start_matches('\n'));
    code.insert_str(0, &parts.collect::<Vec<_>>().join("\n"));

    let kernels = program.entry_points.iter().map(|entry| (entry.original_name.clone(), entry.name.clone()));
    Ok(Translation {
        source: code,
        cl_std: program.dialect.version(),
        kernels: kernels.collect(),
        warnings: program.warnings.clone(),
    })
}
