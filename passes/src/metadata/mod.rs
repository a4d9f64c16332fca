//! Brings the ways in which front ends ask for decorations into one form, `!spirv.Decorations`.

pub mod accuracy;
pub(crate) mod annotations;
pub(crate) mod carry;
pub mod lists;
