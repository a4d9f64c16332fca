//! The lines of source that debug info points to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use module::Place;

const LARGEST_FILE: u64 = 64 << 20;

/// The files that have been read, each as its lines.
#[derive(Default)]
pub(super) struct Sources(HashMap<PathBuf, Vec<String>>);

impl Sources {
    pub(super) fn line<'a>(&'a mut self, place: &'a Place) -> Option<&'a str> {
        if let Some(text) = &place.source_text {
            return Some(text);
        }
        let (file, line, _) = place.source_position()?;
        let stated = Path::new(place.source_directory.as_deref().unwrap_or_default()).join(file);
        // The tree may have moved since it was compiled.
        let path = [stated, file.into()].into_iter().find(|path| is_source_file(path))?;
        let lines = self.0.entry(path).or_insert_with_key(|path| {
            let bytes = std::fs::read(path).unwrap_or_default();
            String::from_utf8_lossy(&bytes).lines().map(String::from).collect()
        });
        lines.get((line as usize).checked_sub(1)?).map(String::as_str)
    }
}

/// The input names the path, and reading a device or a pipe might never end.
fn is_source_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && (1..=LARGEST_FILE).contains(&file.len()))
}
