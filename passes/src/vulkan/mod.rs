//! The passes for Vulkan. They start from IR that is legal for OpenCL, and leave what a shader can say.
//!
//! Every pointer is then a 64-bit integer. One to global or constant memory is a device address. One to private or
//! local memory is an offset in an array, and `arrays` rewrites each access through it.

pub(crate) mod accesses;
pub(crate) mod arguments;
pub(crate) mod arrays;
mod calls;
pub(crate) mod data;
pub(crate) mod division;
pub(crate) mod groups;
pub(crate) mod handles;
pub(crate) mod library;
pub(crate) mod math;
pub(crate) mod printing;
pub(crate) mod promotion;
pub(crate) mod widening;
pub(crate) mod work_items;

use crate::config::Config;
use crate::pass::{Body, Pass, Phase};

/// A pass that runs only for Vulkan.
const fn pass(name: &'static str, phase: Phase, body: Body) -> Pass {
    Pass { only_if: Config::is_for_vulkan, ..Pass::new(name, phase, body) }
}
