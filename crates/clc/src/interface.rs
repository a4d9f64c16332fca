//! What a host can ask about a module without translating it.

use std::collections::BTreeMap;

use module::spirv::Op;
use module::{Id, Module};
use rustc_hash::FxHashMap;

use crate::annotations::Annotations;
use crate::{Result, string};

#[derive(Default)]
pub struct Interface {
    /// By SpecId, the size in bytes of the value that sets it.
    pub constant_sizes: BTreeMap<u32, usize>,
    /// By entry point, the name of each parameter. One without an OpName is empty.
    pub parameter_names: BTreeMap<String, Vec<String>>,
}

impl Interface {
    pub fn of(spirv: &[u8]) -> Result<Self> {
        let module = Module::decode(spirv)?;
        let annotations = Annotations::read(&module);
        let (mut interface, mut entry_points, mut function) = (Self::default(), Vec::new(), 0);
        let mut parameters: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for instruction in module.instructions() {
            match (instruction.op(), instruction.operands) {
                (Some(Op::EntryPoint), [_, id, name @ ..]) => entry_points.push((string(name), *id)),
                (Some(Op::Function), _) => function = instruction.result,
                (Some(Op::FunctionParameter), _) => {
                    parameters.entry(function).or_default().push(instruction.result)
                }
                (Some(Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse), _) => {
                    let spec_id = annotations.of(instruction.result).spec_id;
                    interface
                        .constant_sizes
                        .extend(spec_id.zip(scalar_size(&module, instruction.result_type)));
                }
                _ => {}
            }
        }
        // Without a bound, entry points that share a function could multiply its names.
        let mut bytes_left = spirv.len().saturating_mul(16);
        for (name, id) in entry_points {
            let ids = parameters.get(&id).into_iter().flatten();
            let names = ids.map(|&id| annotations.name(id)).map_while(|words| {
                bytes_left = bytes_left.checked_sub(size_of::<String>() + size_of_val(words))?;
                Some(string(words))
            });
            interface.parameter_names.entry(name).or_insert_with(|| names.collect());
        }
        Ok(interface)
    }
}

fn scalar_size(module: &Module, ty: Id) -> Option<usize> {
    let declaration = module.definition(ty)?;
    match (declaration.op()?, declaration.operands) {
        (Op::TypeBool, _) => Some(1),
        (Op::TypeInt | Op::TypeFloat, [bits, ..]) => Some(bits.div_ceil(8) as usize),
        _ => None,
    }
}
