//! Runs the kernel `k(out, in)` of two modules in turns. Prints the median time of each in seconds, and the median of
//! the ratios of neighbouring runs, from which the machine's changes of pace cancel out. With `vulkan` after the
//! modules, it runs them on lavapipe.

#![allow(clippy::print_stdout)]

use std::time::Instant;

use testkit::{Argument, Device, Driver, Launch};

const WORK_ITEMS: usize = 1 << 16;
const ROUNDS: usize = 101;

fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = numbers.collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Runs a module, and returns the memory that it leaves.
fn runner(position: usize) -> Outcome<Box<dyn Fn() -> Vec<Vec<u8>>>> {
    let path = std::env::args().nth(position).ok_or("usage: time-on-driver MODULE MODULE [vulkan]")?;
    let (module, launch) = (std::fs::read(path)?, Launch { global: &[WORK_ITEMS], local: &[64] });
    let input: Vec<u32> = (0..WORK_ITEMS as u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect();
    let arguments = [Argument::zeros(4 * WORK_ITEMS), Argument::buffer(&input)];
    if std::env::args().nth(3).is_some() {
        let program = Driver::Lavapipe.build(&module, "")?.ok_or("the driver runs nothing")?;
        return Ok(Box::new(move || program.try_run("k", launch, &arguments).expect("a run")));
    }
    let program = Device::get().ok_or("there is no OpenCL device")?.build(&module)?;
    Ok(Box::new(move || program.run("k", launch, &arguments)))
}

fn main() -> Outcome<()> {
    let runs = [runner(1)?, runner(2)?];
    if runs[0]() != runs[1]() {
        return Err("the two modules compute different results".into());
    }
    let mut rounds = [[0.0; 2]; ROUNDS];
    for (round, seconds) in rounds.iter_mut().enumerate() {
        for which in [round % 2, 1 - round % 2] {
            let start = Instant::now();
            runs[which]();
            seconds[which] = start.elapsed().as_secs_f64();
        }
    }
    let [first, second] = [0, 1].map(|which| median(rounds.iter().map(|seconds| seconds[which])));
    println!("{first} {second} {}", median(rounds.iter().map(|[first, second]| first / second)));
    Ok(())
}
