//! The functions of the header. They only turn pointers into references.
//!
//! # Safety
//! For all of them: a pointer is null, or is what the header says. A handle comes from this library, has not been
//! freed, and is not being changed by another thread.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::sync::Once;

use spirvpasses::{Diagnostic, Error};

use crate::options::{self, Options};
use crate::outcome::{self, Item, Outcome};
use crate::translations;

/// `None` for a null pointer with a size.
unsafe fn bytes<'a>(data: *const c_void, size: usize) -> Option<&'a [u8]> {
    // SAFETY: the caller passes `size` readable bytes.
    (!data.is_null())
        .then(|| unsafe { std::slice::from_raw_parts(data.cast(), size) })
        .or((size == 0).then_some(&[]))
}

unsafe fn string<'a>(text: *const c_char) -> Cow<'a, str> {
    // SAFETY: the caller passes a C string.
    if text.is_null() { "".into() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy() }
}

/// Runs `work`, from which no panic escapes.
fn answer(options: Option<&Options>, work: impl FnOnce(&Options) -> Result<Outcome, Error>) -> Box<Outcome> {
    // The hook is this library's own. A panic becomes an error, so it need not be printed too.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    let outcome = Error::catch(|| work(options.unwrap_or(&Options::default()).checked()?));
    Box::new(outcome.unwrap_or_else(|error| Outcome::failure(&error)))
}

fn null_input() -> Diagnostic {
    Diagnostic::invalid("the input is a null pointer")
}

unsafe fn translate(
    translation: fn(&[u8], &Options) -> Result<Outcome, Error>,
    data: *const c_void,
    size: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    // SAFETY: as the caller promises.
    let input = unsafe { bytes(data, size) };
    answer(options, |options| translation(input.ok_or_else(null_input)?, options))
}

/// The header's `spirvpasses_input`.
#[repr(C)]
struct Input {
    name: *const c_char,
    data: *const c_void,
    size: usize,
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_llvm_version() -> u32 {
    spirvpasses::llvm_version()
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_options_new() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_options_free(_: Option<Box<Options>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_options_set(
    options: Option<&mut Options>,
    name: *const c_char,
    value: *const c_char,
) {
    // SAFETY: as the caller promises.
    let (name, value) = unsafe { (string(name), string(value)) };
    if let Some(options) = options {
        options.set(&name, &value);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_has_option(name: *const c_char) -> bool {
    // SAFETY: as the caller promises.
    options::exists(&unsafe { string(name) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_options_specialize(
    options: Option<&mut Options>,
    id: u32,
    value: *const c_void,
    size: usize,
) {
    // SAFETY: as the caller promises.
    let value = unsafe { bytes(value, size) };
    if let Some(options) = options {
        options.specialize(id, value.unwrap_or_default());
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_compile(
    ir: *const c_void,
    size: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    // SAFETY: as the caller promises.
    unsafe { translate(translations::compile, ir, size, options) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_link(
    inputs: *const Input,
    count: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    let read = |position| {
        // SAFETY: the caller passes `count` inputs, each as the header says.
        let input = unsafe { inputs.as_ref().map(|_| &*inputs.add(position)) }?;
        // SAFETY: likewise.
        unsafe { Some((string(input.name), bytes(input.data, input.size)?)) }
    };
    answer(options, |options| {
        let files: Vec<_> = (0..count).map(read).collect::<Option<_>>().ok_or_else(null_input)?;
        let inputs: Vec<_> = files.iter().map(|(name, bytes)| spirvpasses::Input::new(name, bytes)).collect();
        translations::link(&inputs, options)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_lift(
    spirv: *const c_void,
    size: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    // SAFETY: as the caller promises.
    unsafe { translate(translations::lift, spirv, size, options) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_to_opencl_c(
    spirv: *const c_void,
    size: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    // SAFETY: as the caller promises.
    unsafe { translate(translations::to_opencl_c, spirv, size, options) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_specialization_constants(spirv: *const c_void, size: usize) -> Box<Outcome> {
    // SAFETY: as the caller promises.
    unsafe { translate(|spirv, _| translations::specialization_constants(spirv), spirv, size, None) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirvpasses_report(spirv: *const c_void, size: usize) -> Box<Outcome> {
    // SAFETY: as the caller promises.
    unsafe { translate(|spirv, _| translations::report(spirv), spirv, size, None) }
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_result_free(_: Option<Box<Outcome>>) {}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_result_status(result: Option<&Outcome>) -> i32 {
    result.map_or(outcome::status(spirvpasses::ErrorKind::InvalidInput), |result| result.status)
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_result_data(result: Option<&Outcome>) -> *const c_void {
    result
        .filter(|result| result.status == outcome::OK)
        .map_or(std::ptr::null(), |result| result.words.as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_result_size(result: Option<&Outcome>) -> usize {
    result.map_or(0, |result| result.size)
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_result_count(result: Option<&Outcome>, field: u32) -> usize {
    result.map_or(0, |result| result.field(field).len())
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_result_text(result: Option<&Outcome>, field: u32, index: usize) -> *const c_char {
    match result.and_then(|result| result.field(field).get(index)) {
        Some(Item::Text(text)) => text.as_ptr(),
        _ => std::ptr::null(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn spirvpasses_result_number(result: Option<&Outcome>, field: u32, index: usize) -> i64 {
    match result.and_then(|result| result.field(field).get(index)) {
        Some(&Item::Number(number)) => number,
        _ => -1,
    }
}
