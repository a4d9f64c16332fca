//! The program that has loaded the plugin. `cpp/host.cpp` is the other side.

use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use ir::{Context, Module};
use module::{Diagnostic, Error};
use options::{SETTINGS, Value};

use crate::settings::OPTION_PREFIX;

/// Hands an error, or else a warning, to the diagnostics of a module's context.
pub(crate) type Reporter =
    unsafe extern "C" fn(module: *mut c_void, is_error: bool, text: *const u8, size: usize);

unsafe extern "C" {
    /// Whether the host has the LLVM that this was built for.
    #[cfg(feature = "llvm18")]
    #[link_name = "SpvHostIsRight"]
    pub(crate) safe fn is_right() -> bool;
    fn SpvHostReport(module: *mut c_void, is_error: bool, text: *const u8, size: usize);
    safe fn SpvHostOutputPath() -> *const c_char;
}

/// Has `declare` tell the host of each option, by its name, its help and whether it needs a value.
#[unsafe(no_mangle)]
extern "C" fn SpvListOptions(declare: extern "C" fn(*const c_char, *const c_char, bool)) {
    for (setting, name) in SETTINGS.iter().filter_map(|setting| Some((setting, setting.parameter?))) {
        // The host keeps the texts for as long as it runs.
        let [name, help] = [format!("{OPTION_PREFIX}{name}"), setting.row.help.into()]
            .map(|text| CString::new(text).unwrap_or_default().into_raw());
        declare(name, help, !matches!(setting.row.value, Value::Switch | Value::OptionalText(_)));
    }
}

/// The value of `--spirvpasses-output`.
pub(crate) fn output_path() -> Option<PathBuf> {
    let path = SpvHostOutputPath();
    // SAFETY: it is a C string that the option keeps.
    (!path.is_null()).then(|| OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()).into())
}

/// A module that the host lends us, and how to answer about it.
pub(crate) struct Host {
    module: *mut c_void,
    report: Reporter,
}

impl Host {
    /// # Safety
    /// `module` must be a live `llvm::Module` that nothing else uses while the result lives.
    pub(crate) unsafe fn new(module: *mut c_void) -> Self {
        Self { module, report: SpvHostReport }
    }

    #[cfg(not(feature = "llvm18"))]
    pub(crate) fn reporting_by(self, report: Reporter) -> Self {
        Self { report, ..self }
    }

    /// Runs `work` on the module, and reports its warnings or its errors through LLVM's diagnostics.
    pub(crate) fn answer(&self, work: impl FnOnce(Module<'_>) -> Result<Vec<Diagnostic>, Error>) {
        let lend = |module: Module<'_>| (module.name(), Error::catch(|| work(module)));
        // SAFETY: as the caller of `new` promised.
        let (file, outcome) = unsafe { Context::with_host_module(self.module, lend) };
        // A host may exit on the first error, so all of them go in one report.
        let reports = match outcome {
            Ok(warnings) => warnings.iter().map(|warning| (false, warning.to_string())).collect(),
            Err(error) => vec![(true, error.to_string())],
        };
        for (is_error, text) in reports {
            let text = format!("{file}: {text}");
            // SAFETY: the module is live, and the text is passed with its length.
            unsafe { (self.report)(self.module, is_error, text.as_ptr(), text.len()) };
        }
    }
}
