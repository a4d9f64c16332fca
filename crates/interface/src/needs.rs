//! The features, extensions and properties that a finished module needs of its device.

use std::collections::BTreeSet;

use module::spirv::{ExecutionMode, Op, Scope, StorageClass};
use module::table::Class;
use module::vulkan::{self, Condition};
use module::{Instruction, Module, literal_string};

use crate::Interface;

/// The execution modes for floats, and how the names of their properties begin.
const MODES: [(ExecutionMode, &str); 3] = [
    (ExecutionMode::SignedZeroInfNanPreserve, "shaderSignedZeroInfNanPreserveFloat"),
    (ExecutionMode::RoundingModeRTE, "shaderRoundingModeRTEFloat"),
    (ExecutionMode::DenormPreserve, "shaderDenormPreserveFloat"),
];

impl Interface {
    /// Fills in the three lists from what `module` declares and does.
    #[doc(hidden)]
    pub fn add_needs(&mut self, module: &Module) {
        let [mut features, mut extensions, mut properties] = [(); 3].map(|()| BTreeSet::new());
        for instruction in module.instructions() {
            match (instruction.op(), instruction.operands) {
                (Some(Op::Capability), &[capability]) => match vulkan::condition(capability) {
                    Some(Condition::Feature(name)) => _ = features.insert(name.to_string()),
                    Some(Condition::SubgroupOperation(name)) => {
                        properties.insert(format!("VK_SUBGROUP_FEATURE_{name}_BIT"));
                    }
                    _ => {}
                },
                (Some(Op::Extension), words) => {
                    let name = literal_string(words).unwrap_or_default().0;
                    let row = vulkan::EXTENSIONS.iter().find(|row| row.0.as_bytes() == name);
                    extensions.extend(row.map(|row| row.1.to_string()));
                }
                (Some(Op::ExecutionMode), &[_, mode, bits]) => {
                    let row = MODES.iter().find(|row| row.0 as u32 == mode);
                    properties.extend(row.map(|row| format!("{}{bits}", row.1)));
                }
                _ => features.extend(feature_for_use(module, instruction)),
            }
        }
        // The second of these extensions requires the first.
        if extensions.contains("VK_EXT_shader_atomic_float2") {
            extensions.insert("VK_EXT_shader_atomic_float".into());
        }
        [self.features, self.extensions, self.properties] =
            [features, extensions, properties].map(Vec::from_iter);
    }
}

/// A feature that no capability tells of.
fn feature_for_use(module: &Module, instruction: Instruction<'_>) -> Option<String> {
    let bits = |ty: Option<Instruction<'_>>| {
        let lane = ty.and_then(|ty| {
            if ty.opcode() == Op::TypeVector { module.definition(ty.operands[0]) } else { Some(ty) }
        });
        lane?.operands.first().copied()
    };
    let result_bits = || bits(module.definition(instruction.result_type));
    Some(match (instruction.form.row.class, instruction.op()?, instruction.operands) {
        (_, Op::FmaKHR, _) => format!("shaderFmaFloat{}", result_bits()?),
        (_, Op::ReadClockKHR, &[scope]) => {
            match module.definition(scope)?.operands == [Scope::Subgroup as u32] {
                true => "shaderSubgroupClock".into(),
                false => "shaderDeviceClock".into(),
            }
        }
        (Class::Atomic, _, &[address, ..]) => {
            let &[class, cell] = module.type_of(address)?.operands else { return None };
            let cell = module.definition(cell)?;
            let memory = if class == StorageClass::Workgroup as u32 { "Shared" } else { "Buffer" };
            (cell.opcode() == Op::TypeInt && cell.operands[0] == 64)
                .then(|| format!("shader{memory}Int64Atomics"))?
        }
        (Class::NonUniform, Op::GroupNonUniformRotateKHR, &[_, _, _, _]) => {
            "shaderSubgroupRotateClustered".into()
        }
        (Class::NonUniform, op, operands) => {
            let width = if op == Op::GroupNonUniformAllEqual {
                bits(module.type_of(operands[1]))
            } else {
                result_bits()
            };
            (width? != 32).then(|| "shaderSubgroupExtendedTypes".into())?
        }
        _ => return None,
    })
}
