//! What the tools leave to SPIRV-Tools: reading assembly, and `--validate`.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use module::{Diagnostic, ErrorKind, Version};

/// Assembles `text` for the version that its first comments state, as `spirv-dis` does, or else for `version`.
pub fn assemble(text: &[u8], version: Version) -> Result<Vec<u8>, Diagnostic> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    // To `spirv-as` only a line feed ends a comment, so it would skip all of a file that has none.
    let mended =
        (!text.contains(&b'\n')).then(|| text.split(|&byte| byte == b'\r').collect::<Vec<_>>().join(&b'\n'));
    let text = mended.as_deref().unwrap_or(text);
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let comments = lines.map_while(|line| str::from_utf8(line.strip_prefix(b";")?).ok());
    let stated = comments.filter_map(|comment| comment.trim().strip_prefix("Version: ")?.parse().ok()).next();
    let flags = ["--preserve-numeric-ids", "-o", "-"];
    run("spirv-as", "assembly", &format!("spv{}", stated.unwrap_or(version)), &flags, text)
}

/// Has `spirv-val` check a binary by the rules of the version in its header.
pub fn validate(spirv: &[u8]) -> Result<(), Diagnostic> {
    let _span = tracing::info_span!("validate").entered();
    let stated = spirv.get(4..8).and_then(|word| {
        let word = u32::from_le_bytes(word.try_into().ok()?);
        Version::from_word(word).or(Version::from_word(word.swap_bytes()))
    });
    let version = stated.unwrap_or(Version::LATEST);
    let is_shader =
        module::Module::decode(spirv).is_ok_and(|module| module.instructions().any(is_for_vulkan));
    let environment = match version {
        _ if !is_shader => format!("spv{version}"),
        Version::V1_6 => "vulkan1.3".into(),
        _ => "vulkan1.2".into(),
    };
    run("spirv-val", "--validate", &environment, &[], spirv).map(drop)
}

fn is_for_vulkan(instruction: module::Instruction<'_>) -> bool {
    use module::spirv::{AddressingModel, Op};
    instruction.opcode() == Op::MemoryModel
        && instruction.operands.first() == Some(&(AddressingModel::PhysicalStorageBuffer64 as u32))
}

/// Likewise for a module that was written here.
pub fn validate_output(spirv: &[u8]) -> Result<(), Diagnostic> {
    validate(spirv).map_err(|fault| match fault.help {
        Some(_) => fault,
        None => Diagnostic::internal(fault.message).with_help(
            "unless the IR misuses a built-in or spirv-val is older than an extension, please report this with the input",
        ),
    })
}

fn run(
    program: &str,
    purpose: &str,
    environment: &str,
    flags: &[&str],
    input: &[u8],
) -> Result<Vec<u8>, Diagnostic> {
    let mut command = Command::new(program);
    command.arg("--target-env").arg(environment).args(flags).arg("-");
    let finished = feed(&mut command, input).map_err(|cause| {
        Diagnostic::error(
            ErrorKind::InvalidOption,
            format!("{purpose} needs {program}, which cannot be run: {cause}"),
        )
        .with_help(format!("install SPIRV-Tools, so that {program} is on the PATH"))
    })?;
    if finished.status.success() {
        return Ok(finished.stdout);
    }
    let log = String::from_utf8_lossy(&finished.stderr);
    let cause =
        if log.trim().is_empty() { finished.status.to_string() } else { log.trim().replace('\n', "\n  ") };
    Err(Diagnostic::invalid(format!("{program} refused it: {}", cause.trim_start_matches("error: "))))
}

fn feed(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // Both read everything before they write. If one stops early, its status tells why.
    drop(child.stdin.take().map(|mut pipe| pipe.write_all(input)));
    child.wait_with_output()
}
