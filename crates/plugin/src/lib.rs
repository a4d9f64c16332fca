//! `libspirvpasses.so`: the passes for `opt`, and the whole back end for `llc` and `clang`.
//!
//! This is the C boundary; `cpp/entry.cpp` is its other side. The host provides LLVM.

#![allow(unsafe_code)]

mod settings;

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use ir::{Context, Module};
use module::{Diagnostic, Error, Triple};
use settings::Action;

/// LLVM's `PassPluginLibraryInfo`.
#[repr(C)]
pub struct Info {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register_passes: *const c_void,
    generate_code: *const c_void,
}

/// How to answer the host.
#[repr(C)]
pub struct Host {
    module: *mut c_void,
    output: *mut c_void,
    report: extern "C" fn(*mut c_void, bool, *const u8, usize),
    write: extern "C" fn(*mut c_void, *const u8, usize),
}

unsafe extern "C" {
    fn SpvPluginDescribe(info: *mut Info, version: *const c_char);
}

/// The entry that LLVM looks for. A `cdylib` exports only what Rust defines.
#[unsafe(no_mangle)]
pub extern "C" fn llvmGetPassPluginInfo() -> Info {
    // This library has a panic hook of its own, and reports panics through the host instead.
    std::panic::set_hook(Box::new(|_| {}));
    let mut info = MaybeUninit::uninit();
    // SAFETY: the C++ side fills in every field, and the version is a static C string.
    unsafe {
        SpvPluginDescribe(info.as_mut_ptr(), concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast());
        info.assume_init()
    }
}

/// # Safety
/// `name` must be a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn SpvPluginHasPass(name: *const c_char) -> bool {
    // SAFETY: as the caller promises.
    Action::parse(&unsafe { CStr::from_ptr(name) }.to_string_lossy()).is_some()
}

/// # Safety
/// `name` must be a C string, and nothing else may use the host's module meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn SpvPluginRunPass(host: &Host, name: *const c_char) {
    // SAFETY: as the caller promises.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    host.answer(|module| {
        let Some((action, parameters)) = Action::parse(&name) else { return Ok(Vec::new()) };
        let mut request = settings::with_parameters(settings::from_command_line()?, parameters)?;
        // Whoever names a pass wants it run, even on a module for the host.
        request.triple = (!Triple::is_spirv(&module.triple())).then(|| "spirv64".into());
        let config = request.configure(module)?;
        match action {
            Action::Legalize => passes::legalize(module, &config),
            Action::Check => passes::check(module, &config).map(|()| Vec::new()),
            Action::Run(pass) => passes::run_pass(module, &config, pass),
        }
    });
}

/// # Safety
/// `triple` must be a C string, and nothing else may use the host's module meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn SpvPluginCompile(host: &Host, triple: *const c_char, as_assembly: bool) {
    // SAFETY: as the caller promises.
    let triple = Some(unsafe { CStr::from_ptr(triple) }.to_string_lossy().into_owned());
    host.answer(|module| {
        let output = emit::Request { triple, ..settings::from_command_line()? }.compile(module)?;
        let bytes = if as_assembly { output.assembly()?.into_bytes() } else { output.binary() };
        (host.write)(host.output, bytes.as_ptr(), bytes.len());
        Ok(output.warnings)
    });
}

impl Host {
    /// Runs `work` on the module, and reports its warnings or its errors through LLVM's diagnostics.
    fn answer(&self, work: impl FnOnce(Module<'_>) -> Result<Vec<Diagnostic>, Error>) {
        let lend = |module: Module<'_>| (module.name(), Error::catch(|| work(module)));
        // SAFETY: only C++ makes a `Host`, around the module that it lends us.
        let (file, outcome) = unsafe { Context::with_host_module(self.module, lend) };
        // A host may exit on the first error, so all of them go in one report.
        let reports = match outcome {
            Ok(warnings) => warnings.iter().map(|warning| (false, warning.to_string())).collect(),
            Err(error) => vec![(true, error.to_string())],
        };
        for (is_error, text) in reports {
            let text = format!("{file}: {text}");
            (self.report)(self.module, is_error, text.as_ptr(), text.len());
        }
    }
}
