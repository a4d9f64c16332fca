//! Building blocks that several passes share.

pub(crate) mod addresses;
pub(crate) mod calls;
mod conversions;
pub(crate) mod copies;
pub(crate) mod debug;
pub(crate) mod floats;
mod functions;
mod lanes;
pub(crate) mod pieces;
pub(crate) mod reach;
pub(crate) mod retype;
pub(crate) mod small_floats;
pub(crate) mod threading;
pub(crate) mod variables;
