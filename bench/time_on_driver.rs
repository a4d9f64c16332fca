//! Runs a module's kernel `k(out, in)`, and prints its least time in seconds and a hash of what it wrote.

#![allow(clippy::print_stdout)]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Instant;

use testkit::{Argument, Device, Launch};

const WORK_ITEMS: usize = 1 << 16;
const RUNS: usize = 7;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: time-on-driver MODULE")?;
    let program = Device::get().ok_or("there is no OpenCL device")?.build(&std::fs::read(path)?)?;
    let input: Vec<u32> = (0..WORK_ITEMS as u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect();
    let arguments = [Argument::zeros(4 * WORK_ITEMS), Argument::buffer(&input)];
    let timed = (0..RUNS).map(|_| {
        let start = Instant::now();
        let results = program.run("k", Launch { global: &[WORK_ITEMS], local: &[64] }, &arguments);
        (start.elapsed(), results)
    });
    let (least, results) = timed.min_by_key(|run| run.0).ok_or("no run")?;
    println!(
        "{} {:x}",
        least.as_secs_f64(),
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&results[0])
    );
    Ok(())
}
