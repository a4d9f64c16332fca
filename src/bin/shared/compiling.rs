//! The flags with which `spirv-llc` and `spirv-translate` both steer and watch a compile.

use std::sync::OnceLock;

use cli::{Compiler, Flag, Reporter};
use options::Settings;
use passes::Pass;
use spirvpasses::{Error, Options};

static REPORTER: OnceLock<Reporter> = OnceLock::new();

/// Takes a flag that watches the passes, or one of the table of options.
pub(crate) fn with_flag(options: Options, settings: &mut Settings, flag: &Flag) -> Result<Options, Error> {
    match flag.name() {
        "print-after" => options.print_after(Some(&flag.text()), print),
        "print-after-all" if flag.is_on() => options.print_after(None, print),
        "print-after-all" | "interface" => Ok(options),
        _ => flag.apply(settings).map(|()| options),
    }
}

/// Writes the file that `--interface` names.
pub(crate) fn write_interface(
    line: &cli::CommandLine,
    compiled: &spirvpasses::Compiled,
) -> Result<(), Error> {
    let Some(flag) = line.flags.iter().rfind(|flag| flag.name() == "interface") else { return Ok(()) };
    let interface = compiled.interface().ok_or_else(|| {
        module::Diagnostic::error(
            module::ErrorKind::InvalidOption,
            "only a module for Vulkan has an interface to write",
        )
        .with_help("pass -mtriple=spirv64-unknown-vulkan1.3, or leave out --interface")
    })?;
    Ok(cli::write_output(&flag.path(), interface.to_json().as_bytes())?)
}

/// Says where `--print-after` writes.
pub(crate) fn print_through(reporter: &Reporter) {
    REPORTER.get_or_init(|| reporter.clone());
}

fn print(pass: &str, ir: Option<&str>) {
    REPORTER.get().inspect(|reporter| reporter.print_after(pass, ir));
}

pub(crate) fn compiler() -> Compiler {
    Compiler { llvm_version: spirvpasses::llvm_version(), list_passes }
}

fn list_passes() -> String {
    let width = Pass::names().map(str::len).max().unwrap_or(0);
    passes::PASSES.iter().map(|pass| format!("{:width$}  {}\n", pass.name, pass.rewrites)).collect()
}
