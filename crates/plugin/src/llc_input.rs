//! The data layout of llc's input. llc puts its own in that place while it parses, which can move a struct's fields.

use ir::{Context, Module};
use module::FileKind;

/// `None` if the host is not llc, or its input is no file that can be read again.
pub(crate) fn stated_layout(module: Module<'_>) -> Option<String> {
    // Another host may have optimized the module under the layout that it has now.
    let is_llc =
        std::env::current_exe().ok()?.file_name()?.to_string_lossy().split('-').any(|word| word == "llc");
    let path = module.name();
    if !is_llc || !std::fs::metadata(&path).ok()?.is_file() {
        return None;
    }
    let bytes = std::fs::read(path).ok()?;
    if FileKind::by_start(&bytes) == Some(FileKind::LlvmBitcode) {
        return Some(Context::default().layout_of_bitcode(&bytes)).filter(|layout| !layout.is_empty());
    }
    String::from_utf8_lossy(&bytes).lines().find_map(|line| {
        let rest = ["target", "datalayout", "=", "\""]
            .iter()
            .try_fold(line, |rest, word| rest.trim_start().strip_prefix(word))?;
        Some(rest.split_once('"')?.0.into())
    })
}
