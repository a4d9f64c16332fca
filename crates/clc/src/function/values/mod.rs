//! Instructions that compute numbers and composites.

mod arithmetic;
mod bits;
mod compare;
mod composite;
mod convert;
mod extended;
mod linear_algebra;
