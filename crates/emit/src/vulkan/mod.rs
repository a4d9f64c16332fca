//! The interface of a module for Vulkan.
//!
//! `plan` settles how the host passes things, and `resources` declares the variables for that.

pub(crate) mod plan;
mod resources;

pub(crate) use self::resources::{Cell, Launched, Passed, Resources};
