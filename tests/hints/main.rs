//! What front ends say in metadata, attributes and annotations: written, read, and written again.

#![cfg(feature = "llvm")]

mod accesses;
mod annotations;
mod damaged;
mod floats;
mod functions;
mod loops;
mod modes;
mod on_driver;
mod source;
#[expect(dead_code, reason = "the reader's tests use the rest")]
#[path = "../lift/support/mod.rs"]
mod support;
mod variants;

use spirvpasses::lift::{self, Format};
use spirvpasses::{Compiled, ErrorKind, Options};
use support::lifted_binary;
use testkit::Listing;

/// The extensions in `names`, each without `SPV_`.
fn with(names: &str) -> Options {
    let list: Vec<_> = names.split_whitespace().map(|name| format!("+SPV_{name}")).collect();
    Options::new().extensions(&list.join(",")).unwrap()
}

#[track_caller]
fn compiled(ir: impl AsRef<[u8]>, options: &Options) -> Compiled {
    spirvpasses::compile(ir.as_ref(), options).unwrap_or_else(|error| panic!("{error}"))
}

/// The assembly of a module that spirv-val has accepted.
#[track_caller]
fn written(ir: impl AsRef<[u8]>, options: &Options) -> Listing {
    let module = compiled(ir, options);
    testkit::validate(&module.binary());
    Listing(module.assembly().unwrap())
}

#[track_caller]
fn refused(ir: &str, options: &Options, kind: ErrorKind, cause: &str) {
    let error = spirvpasses::compile(ir.as_bytes(), options).expect_err(cause);
    assert!(error.kind() == kind && error.to_string().contains(cause), "{:?}: {error}", error.kind());
}

/// One hint. In the patterns, `…` stands for any text.
#[derive(Clone, Copy, Default)]
struct Case<'a> {
    ir: &'a str,
    extensions: &'a str,
    spirv: &'a [&'a str],
    lifted: &'a [&'a str],
    /// spirv-val does not know the extension, or its grammar has it wrong.
    is_unvalidated: bool,
}

impl Case<'_> {
    /// It is written, it is read for each target, and what was read is written the same way.
    #[track_caller]
    fn survives(self) -> Self {
        let options = with(self.extensions);
        let write = |ir: &[u8]| {
            let module = compiled(ir, &options);
            Listing(module.assembly().unwrap()).has(self.spirv);
            if !self.is_unvalidated {
                testkit::validate(&module.binary());
            }
            module.binary()
        };
        let spirv = write(self.ir.as_bytes());
        lifted_binary(&spirv, lift::Options::default()).has(self.lifted);
        for target in [lift::Options::default(), support::friendly()] {
            write(&lift::lift(&spirv, &target.format(Format::Bitcode)).unwrap().bytes);
        }
        self
    }

    /// It survives under each name of its extensions, and leaves a valid module behind without them. `spirv-clc`
    /// ignores it.
    #[track_caller]
    fn is_a_hint(self) {
        self.survives();
        if self.ir.contains("spir_kernel") {
            let spirv = compiled(self.ir, &with(self.extensions)).binary();
            let source = spirvpasses::clc::translate(&spirv, &Default::default());
            source.unwrap_or_else(|error| panic!("OpenCL C should do without it: {error}"));
        }
        if self.extensions.contains("ALTERA") {
            let renamed = self.extensions.replace("ALTERA", "INTEL");
            Case { extensions: &renamed, ..self }.survives();
            Listing(compiled(self.ir, &with(&renamed)).assembly().unwrap())
                .lacks(&["OpExtension \"SPV_ALTERA"]);
        }
        written(self.ir, &Options::new()).lacks(self.spirv).lacks(&["OpExtension"]);
    }
}

/// A kernel `k` with these parameters, this after them, and this body.
fn kernel(parameters: &str, attachments: &str, body: &str) -> String {
    format!("define spir_kernel void @k({parameters}) {attachments} {{\nentry:\n{body}\nret void\n}}\n")
}
