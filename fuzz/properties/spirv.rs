//! The SPIR-V decoder, through both of its readers.

use spirvpasses::clc::{self, ClStd};
use spirvpasses::lift::{self, BuiltinFormat, Environment, Format};

use super::is_accepted;

/// The options come from the header's word for the generator, so that an input is a plain module.
fn choice(spirv: &[u8], shift: u32, count: usize) -> usize {
    usize::from(spirv.get(8).map_or(0, |byte| byte >> shift)) % count
}

/// Its operands are not checked, so that damaged modules are cut too.
fn first_kernel(spirv: &[u8]) -> Option<String> {
    let words = spirv.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let module = module::Module::index(words).ok()?;
    let entry = module.instructions().find(|next| next.opcode() == module::spirv::Op::EntryPoint)?;
    String::from_utf8(module::literal_string(entry.operands.get(2..)?)?.0).ok()
}

/// The reader verifies its own IR, and reports a failure of that as its own fault or the input's.
pub fn lift(spirv: &[u8]) -> bool {
    let environments = [Environment::OpenCl12, Environment::OpenCl20, Environment::SpirvFriendly];
    let mut options = lift::Options::default()
        .environment(environments[choice(spirv, 0, 4).min(2)])
        .builtin_format([BuiltinFormat::Function, BuiltinFormat::Global][choice(spirv, 2, 2)])
        .format([Format::Bitcode, Format::Text][choice(spirv, 3, 2)])
        .argument_names(choice(spirv, 4, 2) == 1)
        .argument_type_strings(choice(spirv, 5, 2) == 1);
    let constants = lift::specialization_constants(spirv);
    for constant in constants.iter().flatten().take(choice(spirv, 6, 4)) {
        options = options.specialize(constant.id, &vec![0xFF; constant.ty.size()]);
    }
    is_accepted(constants);
    is_accepted(lift::report(spirv).map(|report| report.to_string()));
    is_accepted(module::Module::decode(spirv).map(|decoded| decoded.print()).map_err(Into::into));
    if let Some(name) = first_kernel(spirv) {
        is_accepted(lift::lift(spirv, &options.clone().kernel(&name)));
    }
    is_accepted(lift::lift(spirv, &options))
}

pub fn clc(spirv: &[u8]) -> bool {
    let ceiling = [ClStd::V3_0, ClStd::V2_0, ClStd::V1_2][choice(spirv, 0, 3)];
    let mut options = clc::Options::default().max_cl_std(ceiling);
    if choice(spirv, 6, 4) == 3 {
        options = options.specialize(choice(spirv, 2, 8) as u32, &[0xFF; 4]);
    }
    is_accepted(clc::translate(spirv, &options))
}
