//! The options with which the driver builds a translation.

use std::ffi::CString;

use clc::ClStd;

/// Options about source, which mean nothing for SPIR-V and must not reach the source that stands in for it.
const ABOUT_SOURCE: [&str; 3] = ["-Werror", "-w", "-cl-single-precision-constant"];
const WITH_VALUE: [&str; 3] = ["-D", "-U", "-I"];

pub(crate) fn for_translation(from_host: &str, version: ClStd) -> CString {
    // The host cannot act on warnings about source that it has not written.
    let mut options = format!("-cl-std={version} -w");
    let mut words = words(from_host);
    while let Some(word) = words.next() {
        if WITH_VALUE.contains(&word) {
            words.next();
        } else if !ABOUT_SOURCE.contains(&word)
            && !WITH_VALUE.iter().chain(&["-cl-std="]).any(|start| word.starts_with(start))
        {
            options.extend([" ", word]);
        }
    }
    CString::new(options).unwrap_or_default()
}

/// A space between double quotes or after a backslash is part of its word.
fn words(options: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends_word = move |letter: char| {
        let is_plain = !is_escaped;
        is_escaped = is_plain && letter == '\\';
        is_quoted ^= is_plain && letter == '"';
        is_plain && !is_quoted && letter.is_ascii_whitespace()
    };
    options.split(ends_word).filter(|word| !word.is_empty())
}
