//! The OpenCL C writer: modules in assembly, translated, built from source and run on the driver.

mod assembly;
mod sheet;

mod atomics;
mod built_ins;
mod composites;
mod constants;
mod control;
mod damaged;
mod device_side;
mod floats;
mod groups;
mod images;
mod integers;
mod kernels;
mod library;
mod limits;
mod memory;
mod names;
mod printf;
mod refusals;
mod tool;
