//! Takes a test's module to every driver, but for the exceptions that `tests/not-on-driver.txt` lists.

use crate::{Built, Driver};

const EXCEPTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/not-on-driver.txt");

/// Builds what `compile` makes for each driver's [device](Driver::device), and returns the programs that can run.
#[track_caller]
pub fn build_everywhere(compile: impl Fn(Option<&str>) -> Vec<u8>) -> Vec<Built> {
    let mut programs = Vec::new();
    for driver in [Driver::Default, Driver::Rusticl, Driver::Igc] {
        if !is_excepted(driver) && driver.is_present() {
            match driver.build(&compile(driver.device()), "") {
                Ok(program) => programs.extend(program),
                Err(cause) => panic!("{cause}"),
            }
        }
    }
    programs
}

/// `SPIRVPASSES_DRIVERS`, as in `rusticl,igc`, overrules the list.
fn is_excepted(driver: Driver) -> bool {
    if let Ok(chosen) = std::env::var("SPIRVPASSES_DRIVERS") {
        return !chosen.split(',').any(|name| name == driver.name());
    }
    let line = format!("{} {}", driver.name(), std::thread::current().name().unwrap_or_default());
    std::fs::read_to_string(EXCEPTIONS).expect("the list of exceptions").lines().any(|listed| listed == line)
}
