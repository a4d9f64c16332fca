//! SPIR-V as text, in the standard form that SPIRV-Tools reads and writes.

use module::{Error, FileKind, Module, Version};

/// Assembly has no header, so the version goes into a comment, as `spirv-dis` does it.
pub fn disassemble(spirv: &[u8]) -> Result<Vec<u8>, Error> {
    let module = Module::decode(spirv)?;
    Ok(format!("; SPIR-V\n; Version: {}\n{}", module.version(), module.print()).into_bytes())
}

/// Assembles `input` if it is assembly, for `version` unless it names its own. A binary stays as it is.
pub fn as_binary(input: Vec<u8>, version: Version) -> Result<Vec<u8>, Error> {
    match FileKind::guess(&input) {
        None | Some(FileKind::SpirvBinary) => Ok(input),
        Some(FileKind::SpirvAssembly) => Ok(cli::assemble(&input, version)?),
        Some(other) => Err(other.instead_of("SPIR-V").into()),
    }
}
