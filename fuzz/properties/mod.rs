//! What must hold for any bytes. The fuzz targets and tests/robustness/seeded.rs both call these.
//!
//! Each panics where its property is broken, and otherwise says whether the input was accepted.

pub mod flags;
pub mod mutation;
pub mod names;
pub mod spirv;

use spirvpasses::{Error, ErrorKind};

/// An error is fine if it can be printed and is not our own fault.
#[track_caller]
fn is_accepted<T>(outcome: Result<T, Error>) -> bool {
    let Err(error) = outcome else { return true };
    assert!(error.kind() != ErrorKind::Internal && !error.to_string().is_empty(), "{error}");
    false
}
