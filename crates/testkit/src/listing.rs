//! Looks for patterns in LLVM IR or in assembly.

/// A text to look for patterns in. A pattern must be within one line, and in it `…` stands for any text.
pub struct Listing(pub String);

impl Listing {
    #[track_caller]
    pub fn has(&self, patterns: &[&str]) -> &Self {
        for pattern in patterns {
            assert!(self.count(pattern) > 0, "no `{pattern}` in\n{}", self.shortened());
        }
        self
    }

    #[track_caller]
    pub fn lacks(&self, patterns: &[&str]) -> &Self {
        for pattern in patterns {
            assert!(self.count(pattern) == 0, "`{pattern}` in\n{}", self.shortened());
        }
        self
    }

    /// The number of lines that have `pattern`.
    pub fn count(&self, pattern: &str) -> usize {
        let matches = |line: &&str| {
            pattern.split('…').try_fold(*line, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
        };
        self.0.lines().filter(matches).count()
    }

    fn shortened(&self) -> String {
        const LONGEST_LINE: usize = 600;
        self.0.lines().map(|line| line.chars().take(LONGEST_LINE).collect::<String>() + "\n").collect()
    }
}
