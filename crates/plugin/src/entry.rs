//! The entry for LLVM 19 and later. `cpp/entry.cpp` is its other side.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use crate::host::{Host, Reporter};
use crate::settings::Action;

/// Room for LLVM's `PassPluginLibraryInfo`, which only C++ touches.
#[repr(C)]
pub struct Info(MaybeUninit<[usize; 5]>);

unsafe extern "C" {
    fn SpvPluginDescribe(version: *const c_char) -> Info;
}

/// The entry that LLVM looks for. A `cdylib` exports only what Rust defines.
#[unsafe(no_mangle)]
pub extern "C" fn llvmGetPassPluginInfo() -> Info {
    crate::silence_panics();
    // SAFETY: the version is a static C string. As the last expression, the call writes straight into the host's
    // memory, and no more of it than the host's LLVM has.
    unsafe { SpvPluginDescribe(crate::VERSION.as_ptr().cast()) }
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
pub unsafe extern "C" fn SpvPluginRunPass(module: *mut c_void, name: *const c_char) {
    // SAFETY: as the caller promises.
    let (host, name) = unsafe { (Host::new(module), CStr::from_ptr(name)) };
    host.answer(|module| crate::run_pass(module, &name.to_string_lossy()));
}

/// # Safety
/// `triple` must be a C string, and nothing else may use the host's module meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn SpvPluginCompile(
    module: *mut c_void,
    report: Reporter,
    triple: *const c_char,
    as_assembly: bool,
    stream: *mut c_void,
    write: extern "C" fn(*mut c_void, *const u8, usize),
) {
    // SAFETY: as the caller promises.
    let (host, triple) = unsafe { (Host::new(module), CStr::from_ptr(triple)) };
    let triple = Some(triple.to_string_lossy().into_owned());
    host.reporting_by(report).answer(|module| {
        crate::llc_input::stated_layout(module).inspect(|layout| module.set_layout_string(layout));
        let output = backend::Request::from(options::Writing {
            triple,
            ..crate::settings::from_command_line()?.writing
        })
        .compile(module)?;
        let bytes = if as_assembly { output.assembly()?.into_bytes() } else { output.binary() };
        write(stream, bytes.as_ptr(), bytes.len());
        Ok(output.warnings)
    });
}
