//! Where a [`module::Device`] comes from, other than its name: a file, or what OpenCL reports.

mod description;
mod opencl;

pub use description::{from_json, load, to_json};
pub use opencl::OpenClReport;
