//! The flags with which `spirv-llc` and `spirv-translate` both steer and watch a compile.

use std::sync::OnceLock;

use cli::{Compiler, Flag, Reporter};
use passes::Pass;
use spirvpasses::{Device, Error, Options};

static REPORTER: OnceLock<Reporter> = OnceLock::new();

pub(crate) fn with_flag(options: Options, flag: &Flag) -> Result<Options, Error> {
    match flag.name() {
        "spirv-device" => Ok(options.device(Device::load(flag.path())?)),
        "spirv-emulate" => options.emulate(&flag.text()),
        "avoid-spirv-capabilities" => options.avoid_capabilities(&flag.text()),
        "explain" => Ok(options.explain(flag.is_on())),
        "print-after" => options.print_after(Some(&flag.text()), print),
        "print-after-all" if flag.is_on() => options.print_after(None, print),
        "print-after-all" => Ok(options),
        "spirv-debug-info-version" => Ok(options.debug_info(flag.text().parse()?)),
        "spv-emit-nonsemantic-debug-info" if flag.is_on() => {
            Ok(options.debug_info(spirvpasses::DebugInfo::NonSemantic100))
        }
        "spv-emit-nonsemantic-debug-info" => Ok(options),
        "spirv-allow-extra-diexpressions" => Ok(options.extra_debug_operations(flag.is_on())),
        "spirv-preserve-auxdata" => Ok(options.auxiliary_data(flag.is_on())),
        _ => Err(flag.unhandled().into()),
    }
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
