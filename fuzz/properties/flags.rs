//! The command lines of the three tools, and the plugin's pass parameters. They are no library, so their files
//! are included here.

#![allow(dead_code)]

#[path = "../../src/bin/spirv-clc/command.rs"]
mod clc;
#[path = "../../src/bin/shared/compiling.rs"]
mod compiling;
#[path = "../../src/bin/spirv-llc/command.rs"]
mod llc;
#[path = "../../crates/plugin/src/settings.rs"]
mod settings;
#[path = "../../src/bin/spirv-translate/status.rs"]
mod status;
#[path = "../../src/bin/spirv-translate/command.rs"]
mod translate;
#[path = "../../src/bin/spirv-translate/variants.rs"]
mod variants;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use cli::{CommandLine, Reporter, tools};
use spirvpasses::Error;

use super::is_accepted;

/// `input` has a line for each word.
pub fn parse(input: &[u8]) -> bool {
    let words = || input.split(|&byte| byte == b'\n').map(|word| OsStr::from_bytes(word).to_owned());
    let tool = |tool, read: fn(&CommandLine) -> Result<(), Error>| {
        let line = CommandLine::parse(tool, words());
        let outcome = line.fault.clone().map_or_else(|| read(&line), |fault| Err(fault.into()));
        if let Err(error) = &outcome {
            assert!(Reporter::new(&line).render(error.diagnostics()).ends_with('\n'));
        }
        is_accepted(outcome)
    };
    let text = String::from_utf8_lossy(input);
    is_accepted(module::Triple::parse(&text));
    let parameters = settings::Action::parse(&text).map_or(&*text, |(_, parameters)| parameters);
    is_accepted(settings::with_parameters(Default::default(), parameters))
        | tool(&tools::LLC, |line| llc::Command::new(line).map(|command| _ = command.output(line)))
        | tool(&tools::CLC, |line| clc::Command::new(line).map(drop))
        | tool(&tools::TRANSLATE, |line| {
            let command = translate::Command::new(line).map_err(|failure| failure.error);
            command.map(|command| _ = (command.warnings(), command.output_path()))
        })
}
