//! `spirv-emit`: the whole back end as a pass, for hosts that let no plugin generate code.

use backend::Request;
use ir::Module;
use module::{Diagnostic, Error, ErrorKind};

/// The parameter that asks for assembly instead of a binary.
pub(crate) const ASSEMBLY: &str = "asm";

/// Writes SPIR-V where `--spirvpasses-output` says, and leaves the module legalized.
pub(crate) fn run(
    module: Module<'_>,
    request: &Request,
    as_assembly: bool,
) -> Result<Vec<Diagnostic>, Error> {
    let path = crate::host::output_path().ok_or_else(|| {
        Diagnostic::error(ErrorKind::InvalidOption, "spirv-emit does not know where to write")
            .with_help("pass --spirvpasses-output=FILE after -load-pass-plugin, or - for standard output")
    })?;
    let output = request.compile(module)?;
    let bytes = if as_assembly { output.assembly()?.into_bytes() } else { output.binary() };
    cli::write_output(&path, &bytes)?;
    Ok(output.warnings)
}
