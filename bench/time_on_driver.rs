//! Runs the kernel `k(out, in)` of two modules in turns. Prints the median time of each in seconds, and the median of
//! the ratios of neighbouring runs, from which the machine's changes of pace cancel out.

#![allow(clippy::print_stdout)]

use std::time::Instant;

use testkit::{Argument, Device, Launch, Program};

const WORK_ITEMS: usize = 1 << 16;
const ROUNDS: usize = 101;

fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = numbers.collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::get().ok_or("there is no OpenCL device")?;
    let build = |position| -> Result<_, Box<dyn std::error::Error>> {
        let path = std::env::args().nth(position).ok_or("usage: time-on-driver MODULE MODULE")?;
        Ok(device.build(&std::fs::read(path)?)?)
    };
    let programs = [build(1)?, build(2)?];
    let input: Vec<u32> = (0..WORK_ITEMS as u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect();
    let arguments = [Argument::zeros(4 * WORK_ITEMS), Argument::buffer(&input)];
    let run =
        |program: &Program<'_>| program.run("k", Launch { global: &[WORK_ITEMS], local: &[64] }, &arguments);
    if run(&programs[0]) != run(&programs[1]) {
        return Err("the two modules compute different results".into());
    }
    let mut rounds = [[0.0; 2]; ROUNDS];
    for (round, seconds) in rounds.iter_mut().enumerate() {
        for which in [round % 2, 1 - round % 2] {
            let start = Instant::now();
            run(&programs[which]);
            seconds[which] = start.elapsed().as_secs_f64();
        }
    }
    let [first, second] = [0, 1].map(|which| median(rounds.iter().map(|seconds| seconds[which])));
    println!("{first} {second} {}", median(rounds.iter().map(|[first, second]| first / second)));
    Ok(())
}
