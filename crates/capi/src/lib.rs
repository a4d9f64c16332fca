//! `libspirvpasses_c.so`: the C interface, which `include/spirvpasses.h` documents.
//!
//! A `cdylib` exports only what Rust defines, so the LLVM inside is hidden from any other in the process.

#[allow(unsafe_code)]
mod exports;
mod launching;
mod options;
mod outcome;
mod translations;

/// The header lets threads share these, and no C compiler would notice if they could not.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<options::Options>();
    is_shareable::<outcome::Outcome>();
};
