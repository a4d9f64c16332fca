//! `libspirvpasses.so`: the passes for `opt`, and from LLVM 22 on the whole back end for `llc` and `clang`.
//!
//! The host provides LLVM.

mod emit_pass;
#[allow(unsafe_code)]
#[cfg_attr(feature = "llvm18", path = "entry_18.rs")]
mod entry;
#[allow(unsafe_code)]
mod host;
#[cfg(not(feature = "llvm18"))]
mod llc_input;
mod settings;

use ir::Module;
use module::{Diagnostic, Error, ErrorKind, Triple};
use settings::Action;

/// As a C string.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "\0");

/// This library has a panic hook of its own, and reports panics through the host instead.
fn silence_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}

/// Runs the pass that `text` names, with its parameters.
fn run_pass(module: Module<'_>, text: &str) -> Result<Vec<Diagnostic>, Error> {
    let Some((action, parameters)) = Action::parse(text) else { return Ok(Vec::new()) };
    let (formats, parameters): (Vec<_>, Vec<_>) = parameters
        .split(';')
        .partition(|&parameter| matches!(action, Action::Emit) && parameter == emit_pass::ASSEMBLY);
    let settings = settings::with_parameters(settings::from_command_line()?, &parameters.join(";"))?;
    let mut request = backend::Request::from(settings.writing);
    // Whoever names a pass wants it run, even on a module for the host.
    request.options.triple = (!Triple::is_spirv(&module.triple())).then(|| "spirv64".into());
    match action {
        Action::Legalize => {
            Ok(passes::legalize(module, &request.configure(module)?, &request.watch, false)?.0)
        }
        Action::Check => passes::check(module, &request.configure(module)?).map(|()| Vec::new()),
        Action::Run(pass) => passes::run_pass(module, &request.configure(module)?, pass),
        Action::Misspelt(meant) => {
            let fault = Diagnostic::error(ErrorKind::InvalidOption, format!("unknown pass '{text}'"));
            Err(fault.with_help(format!("did you mean '{meant}'?")).into())
        }
        Action::Emit => emit_pass::run(module, &request, !formats.is_empty()),
    }
}
