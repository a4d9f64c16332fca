//! Cuts the math functions from libclc, with the tools of the LLVM that is being built against.
//!
//! Distributions build libclc for several targets. The plain one for NVPTX has only generic code.

use std::path::{Path, PathBuf};
use std::process::Command;

#[path = "src/functions.rs"]
mod functions;

/// Names the library's file, or is `none` to do without.
const CHOICE: &str = "SPIRVPASSES_LIBCLC";

const FILE: &str = "nvptx64--.bc";
const FOLDERS: [&str; 4] = ["/usr/lib/clc", "/usr/share/clc", "/usr/lib64/clc", "/usr/local/share/clc"];

fn main() {
    println!("cargo:rerun-if-env-changed={CHOICE}");
    let (llvm, folder) =
        (llvm_config::Llvm::find(), PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default()));
    let candidates: Vec<PathBuf> = match std::env::var_os(CHOICE) {
        Some(choice) if choice == "none" => Vec::new(),
        Some(choice) => vec![choice.into()],
        None => FOLDERS
            .iter()
            .map(PathBuf::from)
            .chain([llvm.tools().join("../share/clc")])
            .map(|it| it.join(FILE))
            .collect(),
    };
    // Cargo runs a script again while a file that it watches is missing, so a later installation is noticed.
    let library = candidates.iter().find(|path| path.exists()).or(candidates.first());
    library.inspect(|path| println!("cargo:rerun-if-changed={}", path.display()));
    let outcome = library.map(|path| cut(&llvm.tools(), path, &folder));
    if let Some(Err(cause)) = &outcome {
        println!("cargo:warning=Vulkan will lack sin, exp and their kind: {cause}");
        println!("cargo:warning=Install libclc, or set {CHOICE} to its {FILE} or to none.");
    }
    if outcome != Some(Ok(())) {
        std::fs::write(folder.join("math.bc"), []).expect("a writable folder");
    }
}

fn cut(tools: &Path, library: &Path, folder: &Path) -> Result<(), String> {
    let [scalar, geometric] = [functions::SCALAR, functions::GEOMETRIC].map(|names| names.replace(' ', "|"));
    let wanted = format!("^_Z[0-9]+(({scalar})[fd][fdi]?(P[fdi])?|({geometric})(Dv[234]_)?[fd])$");
    let mut extract = Command::new(tools.join("llvm-extract"));
    let text = run(extract.args(["-S", "--recursive", "--rglob=.", "--rfunc", &wanted]).arg(library))?;
    let is_kept = |line: &&str| {
        !["target ", "source_filename", "attributes ", "!llvm.", "!opencl.", "!nvvm"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    // NVPTX has constant memory in the address space that SPIR has for generic pointers.
    let text =
        text.lines().filter(is_kept).collect::<Vec<_>>().join("\n").replace("addrspace(4)", "addrspace(2)");
    let path = folder.join("math.ll");
    std::fs::write(&path, text).map_err(|cause| cause.to_string())?;
    run(Command::new(tools.join("llvm-as")).arg(path).arg("-o").arg(folder.join("math.bc"))).map(drop)
}

fn run(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|cause| format!("{}: {cause}", command.get_program().display()))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().into()),
    }
}
