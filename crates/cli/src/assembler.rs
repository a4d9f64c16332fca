//! SPIR-V assembly as input, by way of `spirv-as`.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use module::{Diagnostic, ErrorKind, Version};

/// Assembles `text` for the version that its first comments state, as `spirv-dis` does, or else for `version`.
pub fn assemble(text: &[u8], version: Version) -> Result<Vec<u8>, Diagnostic> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let comments =
        text.split(|&byte| byte == b'\n').map_while(|line| str::from_utf8(line.strip_prefix(b";")?).ok());
    let stated = comments.filter_map(|comment| comment.trim().strip_prefix("Version: ")?.parse().ok()).next();
    let finished = run_assembler(text, stated.unwrap_or(version)).map_err(|cause| {
        Diagnostic::error(
            ErrorKind::InvalidOption,
            format!("assembly needs spirv-as, which cannot be run: {cause}"),
        )
        .with_help("install SPIRV-Tools, so that spirv-as is on the PATH")
    })?;
    if !finished.status.success() {
        let log = String::from_utf8_lossy(&finished.stderr);
        return Err(Diagnostic::invalid(format!(
            "spirv-as refused it: {}",
            log.trim().trim_start_matches("error: ")
        )));
    }
    Ok(finished.stdout)
}

fn run_assembler(text: &[u8], version: Version) -> io::Result<Output> {
    let mut command = Command::new("spirv-as");
    command
        .arg("--preserve-numeric-ids")
        .arg("--target-env")
        .arg(format!("spv{version}"))
        .args(["-o", "-", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // It reads everything before it writes. If it stops early, its status tells why.
    drop(child.stdin.take().map(|mut pipe| pipe.write_all(text)));
    child.wait_with_output()
}
