//! Each kind of IR that needs legalizing, run on the driver against values that are known to be right.

mod atomics;
mod control;
mod driver_faults;
mod floats;
mod integers;
mod intrinsic_list;
mod intrinsics;
mod memory;
mod nulls;
mod refusals;
mod spaces;
mod support;
mod traps;
mod vectors;
