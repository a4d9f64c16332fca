//! What a user can choose about a translation, and the one table of names by which it is chosen.
//!
//! The tools' flags, the plugin's parameters and options, and the names of the C and Rust APIs all come from
//! [`SETTINGS`]. To add an option, give it a field and a row there.

mod flags;
mod program;
mod reading;
mod table;
mod writing;

pub use flags::{FlagRow, Value, flag};
pub use program::Program;
pub use reading::{BuiltinFormat, Environment, Reading, VariantDevice};
pub use table::{SETTINGS, Section, Setting, Settings};
pub use writing::{Contraction, DebugOptions, HintChoices, Writing};
