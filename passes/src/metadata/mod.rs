//! Brings the ways in which front ends ask for decorations into one form, `!spirv.Decorations`.

pub(crate) mod accuracy;
pub(crate) mod annotations;
