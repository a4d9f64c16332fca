//! SPIR-V as text, in the standard form that SPIRV-Tools reads and writes.

use module::{Error, FileKind, Module, Version};

pub fn disassemble(spirv: &[u8]) -> Result<Vec<u8>, Error> {
    Ok(Module::decode(spirv)?.print_with_version().into_bytes())
}

/// Assembles `input` if it is assembly, for `version` unless it names its own. A binary stays as it is.
pub fn as_binary(input: Vec<u8>, version: Version) -> Result<Vec<u8>, Error> {
    match FileKind::guess(&input) {
        None | Some(FileKind::SpirvBinary) => Ok(input),
        Some(FileKind::SpirvAssembly) => Ok(cli::assemble(&input, version)?),
        Some(other) => Err(other.instead_of("SPIR-V").into()),
    }
}
