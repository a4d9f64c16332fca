//! The demanglers: that for built-ins, with the tables behind it, and that for messages.

use builtins::friendly::Friendly;
use builtins::opencl::Builtin;

pub fn demangle(input: &[u8]) -> bool {
    let symbol = String::from_utf8_lossy(input);
    let mut place = spirvpasses::Place::default();
    place.function = Some(symbol.to_string());
    assert!(place.demangled_function().is_some_and(|name| name.len() <= symbol.len().max(8192)));

    let signature = builtins::demangle(&symbol);
    let name = signature.as_ref().map_or(&*symbol, |signature| &signature.name);
    std::hint::black_box((Builtin::named(name), Builtin::unmangled(name), Friendly::parse(name)));
    let Some(signature) = &signature else { return false };
    // A name that starts with a digit runs into its length.
    let is_spellable = name.starts_with(|first: char| !first.is_ascii_digit());
    let again = builtins::demangle(&signature.mangle());
    assert!(!is_spellable || again.is_some_and(|again| again.name == name), "{symbol}");
    true
}
