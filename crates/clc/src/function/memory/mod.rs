//! Instructions on pointers and on what they point to.

pub mod access;
mod chains;
mod copies;
mod pointers;
mod printf;
mod vector_access;
