//! LLVM IR to the subset of it that maps plainly to SPIR-V.

use module::{Diagnostic, Error};

use crate::Options;
use crate::lift::Format;

/// Legal IR, and the warnings about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Legalized {
    /// Bitcode or text.
    pub bytes: Vec<u8>,
    /// What was done otherwise than might be expected.
    pub warnings: Vec<Diagnostic>,
}

/// Runs the passes that [`compile`](crate::compile) runs, and stops before SPIR-V is written.
pub fn legalize(ir: &[u8], options: &Options, format: Format) -> Result<Legalized, Error> {
    Error::catch(|| {
        let context = ir::Context::default();
        let module = crate::input::read_ir(&context, ir, &options.request, crate::input::Purpose::Ir)?;
        let (warnings, _) =
            passes::legalize(module, &options.request.configure(module)?, &options.request.watch, false)?;
        Ok(Legalized { bytes: format.write(module), warnings })
    })
}
