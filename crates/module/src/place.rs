//! Where in the input something is.

use std::fmt::{self, Write};

/// Where in the input a diagnostic points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the input, where several are linked.
    pub input: Option<String>,
    /// The symbol of the enclosing function.
    pub function: Option<String>,
    /// The symbol of the first kernel that reaches the function, unless that is a kernel itself.
    pub kernel: Option<String>,
    /// The instruction or global, as text.
    pub instruction: Option<String>,
    /// `file:line:column`, when the input has debug info.
    pub source: Option<String>,
    /// The directory that the file of `source` is relative to.
    pub source_directory: Option<String>,
    /// The line that `source` or `input_position` points into, where the input holds it.
    pub source_text: Option<String>,
    /// The line and the column, from 1, in an input that is text and cannot be parsed.
    pub input_position: Option<(u32, u32)>,
    /// The instruction's distance in words from the start of a SPIR-V module.
    pub word_offset: Option<usize>,
}

impl Place {
    /// The file, line and column of `source`. The column is 0 where it is not known.
    pub fn source_position(&self) -> Option<(&str, u32, u32)> {
        let (rest, column) = self.source.as_ref()?.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some((file, line.parse().ok()?, column.parse().ok()?))
    }

    /// The enclosing function as C++, OpenCL C or Rust spells it. A symbol that is not mangled stays as it is.
    pub fn demangled_function(&self) -> Option<String> {
        self.function.as_deref().map(demangle)
    }
}

/// Prints each part that is known on an indented line of its own, after a line break.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.iter().try_for_each(|name| write!(out, "\n  in {name}"))?;
        self.source
            .iter()
            .try_for_each(|source| write!(out, "\n  at {}", source.strip_suffix(":0").unwrap_or(source)))?;
        self.source_text.iter().try_for_each(|line| write!(out, "\n    {:.200}", line.trim()))?;
        self.demangled_function().iter().try_for_each(|name| write!(out, "\n  in function {name}"))?;
        self.kernel.iter().try_for_each(|name| write!(out, ", reached from kernel {}", demangle(name)))?;
        match (self.word_offset, &self.instruction) {
            (Some(offset), Some(text)) => write!(out, "\n  at word {offset}: {text}"),
            (Some(offset), None) => write!(out, "\n  at word {offset}"),
            (None, Some(text)) => write!(out, "\n    {text}"),
            (None, None) => Ok(()),
        }
    }
}

/// A short symbol can stand for a name of any length, and take as long to read.
const LONGEST_SYMBOL: usize = 2048;
const LONGEST_NAME: usize = 8192;
/// The parser of C++ backtracks, so its time is exponential in this. It allows four templates in each other.
const DEEPEST: u32 = 48;

/// A symbol as C++, OpenCL C or Rust spells it. One that is not mangled stays as it is.
pub fn demangle(symbol: &str) -> String {
    let mut name = Bounded(String::new());
    let is_written = symbol.len() <= LONGEST_SYMBOL
        && match rustc_demangle::try_demangle(symbol) {
            Ok(rust) => write!(name, "{rust:#}").is_ok(),
            // Without the prefix, a name such as `f` would be read as a type.
            Err(_) if symbol.starts_with("_Z") => cpp_demangle::Symbol::new_with_options(
                symbol,
                &cpp_demangle::ParseOptions::default().recursion_limit(DEEPEST),
            )
            .is_ok_and(|cpp| cpp.structured_demangle(&mut name, &Default::default()).is_ok()),
            Err(_) => false,
        };
    if is_written { name.0 } else { symbol.into() }
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > LONGEST_NAME { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}
