//! Runs a batch's kernel on each row of standard input, and writes the rows to standard output.
//!
//! It is a process of its own because a driver may crash. The argument is a `.spv` or a `.cl` file.

use std::error::Error;
use std::io::{Read, Write};

use spirvpasses_generator::{KERNEL, ROWS};
use testkit::{Argument, Device, Launch};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: run-on-driver PROGRAM <ROWS")?;
    let (contents, mut memory) = (std::fs::read(&path)?, Vec::new());
    std::io::stdin().read_to_end(&mut memory)?;
    let device = Device::get().ok_or("there is no OpenCL device")?;
    let program = match path.ends_with(".cl") {
        true => device.build_source(str::from_utf8(&contents)?, "-cl-std=CL2.0")?,
        false => device.build(&contents)?,
    };
    for row in memory.chunks(memory.len() / ROWS) {
        std::io::stdout().write_all(&program.run(KERNEL, Launch::ONE, &[Argument::Buffer(row.into())])[0])?;
    }
    Ok(std::io::stdout().flush()?)
}
