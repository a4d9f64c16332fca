//! The command line of a long run.

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use cli::{Argument, Arguments};
use spirvpasses_generator::{Campaign, Route, Tools};

const HELP: &str = "\
Generates programs, and compares each route's results with the host's.

  --first=N          the first seed (default: 0)
  --count=N          how many programs (default: 20000)
  --batch=N          how many of them go in one module (default: 100)
  --variant=N        the first batch's version and data layout, as a failure names it (default: 0)
  --routes=LIST      of legalized, driver, newest (the default three), portable, source and lifted
  --max-failures=N   when to stop (default: 20)
  --out=DIRECTORY    where the shrunk failures go (default: target/failures)
";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut first, mut count, mut batch_size, mut first_variant, mut max_failures) = (0, 20_000, 100, 0, 20);
    let (mut routes, mut out) = (Route::USUAL.to_vec(), PathBuf::from("target/failures"));
    let mut arguments = Arguments::new(std::env::args_os().skip(1));
    while let Some(argument) = arguments.next() {
        let Argument::Flag(flag) = argument else { return Err("there are only flags; see --help".into()) };
        let mut value = || arguments.text(&flag).map_err(|fault| module::Error::from(fault).to_string());
        match flag.name.as_str() {
            "first" => first = value()?.parse()?,
            "count" => count = value()?.parse()?,
            "batch" => batch_size = value()?.parse::<std::num::NonZero<u64>>()?.get(),
            "variant" => first_variant = value()?.parse()?,
            "max-failures" => max_failures = value()?.parse::<std::num::NonZero<usize>>()?.get(),
            "routes" => routes = value()?.split(',').map(route_named).collect::<Result<_, _>>()?,
            "out" => out = value()?.into(),
            "help" => {
                print!("{HELP}");
                return Ok(ExitCode::SUCCESS);
            }
            other => return Err(format!("unknown flag '--{other}'; see --help").into()),
        }
    }
    std::fs::create_dir_all(&out)?;
    let tools = Tools { directory: std::env::current_exe()?.with_file_name("") };
    let campaign =
        Campaign { tools, routes, seeds: first..first + count, batch_size, first_variant, max_failures };
    let summary = campaign.run(|failure| {
        let path = out.join(format!("{}-{}.ll", failure.route.name(), failure.programs[0].recipe.seed));
        println!("{}: {}", path.display(), failure.cause.lines().next().unwrap_or_default());
        if let Err(cause) = std::fs::write(&path, failure.to_string()) {
            println!("cannot write it ({cause}):\n{failure}");
        }
    });
    println!("{} programs, {} failures", summary.programs, summary.failures);
    Ok(if summary.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn route_named(name: &str) -> Result<Route, String> {
    let mut all = Route::USUAL.into_iter().chain(Route::OPTIONAL);
    all.find(|route| route.name() == name).ok_or_else(|| format!("there is no route '{name}'; see --help"))
}
