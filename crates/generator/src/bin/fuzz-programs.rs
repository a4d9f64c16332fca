//! The command line of a long run.

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use cli::tools::Value::{Switch, Text};
use cli::tools::{Group, Role, Tool, flag};
use cli::{Answer, CommandLine};
use spirvpasses_generator::{Campaign, Feature, Route, Tools};

static TOOL: Tool = Tool {
    name: "fuzz-programs",
    summary: "Generates programs, and compares each route's results with the host's.",
    usage: "[flags]",
    groups: &[Group {
        title: "Flags",
        role: Role::Main,
        sections: &[],
        flags: &[
            flag("first", Text("N"), "the first seed (default: 0)"),
            flag("count", Text("N"), "how many programs (default: 20000)"),
            flag("batch", Text("N"), "how many of them go in one module (default: 100)"),
            flag(
                "variant",
                Text("N"),
                "the first batch's version and data layout, as a failure names it (default: 0)",
            ),
            flag(
                "routes",
                Text("LIST"),
                "of legalized, driver, newest (the default three), portable, source, lifted, extended, rusticl, rusticl-unstable, vulkan and igc",
            ),
            flag(
                "without",
                Text("LIST"),
                "of nulls, generic, mixed, irreducible, recursion, variadics, function-pointers, groups, traps, unoptimized, globals, tables, atomics, long-atomics, fma, double-library, zero-sums and subnormals",
            ),
            flag("max-failures", Text("N"), "when to stop (default: 20)"),
            flag("out", Text("DIRECTORY"), "where the shrunk failures go (default: target/failures)"),
            flag("help", Switch, "print this"),
        ],
    }],
    examples: &["scripts/fuzz-programs --first=50000 --count=5000 --routes=driver,source"],
    two_inputs: Some("there are only flags"),
};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut first, mut count, mut batch_size, mut first_variant, mut max_failures) = (0, 20_000, 100, 0, 20);
    let (mut routes, mut out) = (Route::USUAL.to_vec(), PathBuf::from("target/failures"));
    let (mut without, all_routes) = (Vec::new(), [&Route::USUAL[..], &Route::OPTIONAL].concat());
    let line = CommandLine::parse(&TOOL, std::env::args_os().skip(1));
    match (line.answer, line.fault) {
        (Some(Answer::Help(text)), _) => {
            print!("{text}");
            return Ok(ExitCode::SUCCESS);
        }
        (_, Some(fault)) => return Err(fault.to_string().into()),
        _ if line.input.as_os_str() != cli::STANDARD_STREAM => {
            return Err(TOOL.two_inputs.unwrap_or_default().into());
        }
        _ => {}
    }
    for flag in line.flags {
        let value = flag.text();
        match flag.name() {
            "first" => first = value.parse()?,
            "count" => count = value.parse()?,
            "batch" => batch_size = value.parse::<std::num::NonZero<u64>>()?.get(),
            "variant" => first_variant = value.parse()?,
            "max-failures" => max_failures = value.parse::<std::num::NonZero<usize>>()?.get(),
            "routes" => routes = named(&value, &all_routes, Route::name)?,
            "without" => without = named(&value, &Feature::ALL, Feature::name)?,
            "out" => out = flag.path(),
            _ => return Err(flag.unhandled().to_string().into()),
        }
    }
    std::fs::create_dir_all(&out)?;
    let tools = Tools { directory: std::env::current_exe()?.with_file_name("") };
    let campaign = Campaign {
        tools,
        routes,
        without,
        seeds: first..first + count,
        batch_size,
        first_variant,
        max_failures,
    };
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

fn named<T: Copy>(list: &str, all: &[T], name_of: fn(T) -> String) -> Result<Vec<T>, String> {
    let find = |name| all.iter().copied().find(|&item| name_of(item) == name);
    list.split(',')
        .map(|name| find(name).ok_or_else(|| format!("there is no '{name}'; see --help")))
        .collect()
}
