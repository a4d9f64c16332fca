//! Takes a test's module to every driver, but for the exceptions that `tests/not-on-driver.txt` lists.

use crate::{Built, Driver};

const EXCEPTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/not-on-driver.txt");

/// Builds what `compile` makes for each driver's [device](Driver::device), and returns the programs that can run.
#[track_caller]
pub fn build_everywhere(compile: impl Fn(Option<&str>) -> Result<Vec<u8>, String>) -> Vec<Built> {
    let mut programs = Vec::new();
    for driver in [Driver::Default, Driver::Rusticl, Driver::Lavapipe, Driver::Igc]
        .into_iter()
        .filter(|&driver| is_chosen(driver))
    {
        let refusal = expected_refusal(driver);
        if refusal.as_deref() == Some("") || !driver.is_present() {
            continue;
        }
        match compile(driver.device())
            .inspect(|spirv| crate::validate(spirv))
            .and_then(|spirv| driver.build(&spirv, ""))
        {
            Ok(program) => programs.extend(program),
            Err(cause) => assert!(refusal.is_some_and(|text| cause.contains(&text)), "{cause}"),
        }
    }
    programs
}

fn is_chosen(driver: Driver) -> bool {
    let chosen = std::env::var("SPIRVPASSES_DRIVERS").ok();
    chosen.is_none_or(|list| list.split(',').any(|name| name == driver.name()))
}

/// Part of the error that the running test may meet. It is empty if the driver is not given the test at all.
fn expected_refusal(driver: Driver) -> Option<String> {
    let start = format!("{} {}:", driver.name(), std::thread::current().name()?);
    let list = std::fs::read_to_string(EXCEPTIONS).expect("the list of exceptions");
    list.lines().find_map(|line| Some(line.strip_prefix(&start)?.trim().to_owned()))
}
