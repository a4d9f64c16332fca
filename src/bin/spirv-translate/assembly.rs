//! SPIR-V as text, in the standard form that SPIRV-Tools reads and writes.

use module::spirv::MAGIC_NUMBER;
use module::{Diagnostic, Error, Module, Version};

/// Assembly has no header, so the version goes into a comment, as `spirv-dis` does it.
pub fn disassemble(spirv: &[u8]) -> Result<Vec<u8>, Error> {
    let module = Module::decode(spirv)?;
    Ok(format!("; SPIR-V\n; Version: {}\n{}", module.version(), module.print()).into_bytes())
}

/// Assembles `input` if it is assembly, for `version` unless it names its own. A binary stays as it is.
pub fn as_binary(input: Vec<u8>, version: Version) -> Result<Vec<u8>, Error> {
    if input.starts_with(b"BC\xc0\xde") {
        return Err(llvm_instead().into());
    }
    if input.starts_with(b"\xff\xfe") || input.starts_with(b"\xfe\xff") {
        return Err(Diagnostic::invalid("the input is UTF-16 text").with_help("save it as UTF-8").into());
    }
    // A binary has a zero byte in its version word, if not before.
    if input.contains(&0) {
        return Ok(input);
    }
    refuse_private_text(&input)?;
    let text = String::from_utf8_lossy(&input);
    if !text.contains("OpMemoryModel") {
        let is_llvm =
            text.lines().any(|line| ["define ", "target "].iter().any(|word| line.starts_with(word)));
        return if is_llvm { Err(llvm_instead().into()) } else { Ok(input) };
    }
    Ok(cli::assemble(&input, version)?)
}

fn llvm_instead() -> Diagnostic {
    Diagnostic::invalid("the input is LLVM IR, not SPIR-V")
        .with_help("to translate it to SPIR-V, leave out -r")
}

/// llvm-spirv's own text form starts with the magic number in decimal.
pub fn refuse_private_text(input: &[u8]) -> Result<(), Diagnostic> {
    if !input.trim_ascii_start().starts_with(format!("{MAGIC_NUMBER} ").as_bytes()) {
        return Ok(());
    }
    Err(Diagnostic::invalid("the input is in llvm-spirv's private text form (.spt), which is not supported")
        .with_help("convert it with 'llvm-spirv -to-binary', or give a binary or standard SPIR-V assembly"))
}
