//! Looks into a module by whole words, so that `Float16` can never match `Float16Buffer`.

use std::collections::BTreeSet;

/// A module as `spirv-dis` reads it. Its text is private on purpose: substrings are the trap.
pub struct Assembly {
    lines: Vec<Vec<String>>,
}

impl Assembly {
    #[track_caller]
    pub fn of(spirv: &[u8]) -> Self {
        let text = crate::succeed("spirv-dis", &["--raw-id", "--no-header", "-"], spirv);
        let words =
            |line: &str| line.split_whitespace().map(|word| word.trim_matches('"').to_owned()).collect();
        Self { lines: String::from_utf8_lossy(&text).lines().map(words).collect() }
    }

    pub fn capabilities(&self) -> BTreeSet<&str> {
        self.operands_of("OpCapability")
    }

    pub fn extensions(&self) -> BTreeSet<&str> {
        self.operands_of("OpExtension")
    }

    /// The names that the module expects from other modules, built-in variables among them.
    pub fn imports(&self) -> BTreeSet<&str> {
        let links = self.lines.iter().filter(|line| line.last().is_some_and(|last| last == "Import"));
        links.map(|line| &*line[line.len() - 2]).collect()
    }

    /// The number of instructions that have `word` as their opcode or among their operands.
    pub fn count(&self, word: &str) -> usize {
        self.lines.iter().filter(|line| line.iter().any(|other| other == word)).count()
    }

    fn operands_of(&self, opcode: &str) -> BTreeSet<&str> {
        self.lines
            .iter()
            .filter(|line| line.first().is_some_and(|first| first == opcode))
            .map(|line| &*line[1])
            .collect()
    }
}
